import zlib
from typing import NamedTuple, TypeGuard

from .errors import CorruptStateError, Place
from .limits import MAX_SAFE_INTEGER
from .record_lines import is_json, require_line_feeds
from .store import Store
from .text_encoding import is_utf16

_SEAL_BYTES = 64
_MAX_SUM = 0xFFFF_FFFF


class Cursor(NamedTuple):
    """How far a file of lines has been read. It is plain data, so another process can go on from it."""

    offset: int = 0
    # The bytes just before the offset, in hex. They tell a file that has grown from one that was rewritten.
    seal: str = ""
    # The CRC-32 of all the bytes before the offset.
    sum: int = 0


class NewLines(NamedTuple):
    # Each with its offset.
    lines: list[tuple[int, bytes]]
    cursor: Cursor


def cursor_in(saved: object) -> Cursor | None:
    """A cursor that was saved as JSON. None if it is damaged."""
    offset, seal, total = map((saved if isinstance(saved, dict) else {}).get, Cursor._fields)
    if not is_count(offset) or not is_count(total) or total > _MAX_SUM or not isinstance(seal, str):
        return None
    return Cursor(offset, seal, total) if len(seal) == 2 * min(offset, _SEAL_BYTES) else None


def is_count(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value <= MAX_SAFE_INTEGER


def lines_after(store: Store, path: str, cursor: Cursor) -> NewLines | None:
    """None if the file is no longer the one that the cursor was in."""
    sealed = len(cursor.seal) // 2
    base = cursor.offset - sealed
    content = store.read_part(path, base) or b""
    if content[:sealed].hex() != cursor.seal:
        return None
    # A record that lacked only its newline was taken as whole. If another was glued to it, both are void.
    if 0 < sealed < len(content) and not {*content[sealed - 1 : sealed + 1]} & {*b"\r\n"}:
        return None
    if base == 0 and is_utf16(content):
        raise CorruptStateError(path, Place(), "It is UTF-16, and can be appended to only as UTF-8")
    if base == 0:
        require_line_feeds(path, content, None)

    *whole, rest = content[sealed:].split(b"\n")
    lines: list[tuple[int, bytes]] = []
    start = sealed
    for line in whole:
        lines.append((base + start, line))
        start += len(line) + 1
    if rest and is_json(rest):
        lines.append((base + start, rest))
        start += len(rest)
    seal = content[max(0, start - _SEAL_BYTES) : start].hex()
    return NewLines(lines, Cursor(base + start, seal, zlib.crc32(content[sealed:start], cursor.sum)))


def is_unedited(store: Store, path: str, cursor: Cursor) -> bool:
    """It reads all that comes before the cursor, and so finds an edit that kept the length, which the seal misses."""
    return cursor.offset == 0 or zlib.crc32(store.read_part(path, 0, cursor.offset) or b"") == cursor.sum


def stamp_of(store: Store, path: str) -> tuple[int, str]:
    """A file's size, and its size and time as both languages spell them."""
    file = store.read_from(path, MAX_SAFE_INTEGER)
    return (file.size, f"{file.size} {file.modified // 1_000_000}") if file else (0, "0 0")
