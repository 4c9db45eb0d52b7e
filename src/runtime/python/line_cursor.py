from typing import NamedTuple

from .errors import CorruptStateError, Place
from .record_lines import is_json
from .store import Store
from .text_encoding import is_utf16

_SEAL_BYTES = 64


class Cursor(NamedTuple):
    """How far a file of lines has been read. It is plain data, so another process can go on from it."""

    offset: int = 0
    # The bytes just before the offset, in hex. They tell a file that has grown from one that was rewritten.
    seal: str = ""


class NewLines(NamedTuple):
    # Each with its offset.
    lines: list[tuple[int, bytes]]
    cursor: Cursor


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

    *whole, rest = content[sealed:].split(b"\n")
    lines: list[tuple[int, bytes]] = []
    start = sealed
    for line in whole:
        lines.append((base + start, line))
        start += len(line) + 1
    if rest and is_json(rest):
        lines.append((base + start, rest))
        start += len(rest)
    return NewLines(lines, Cursor(base + start, content[max(0, start - _SEAL_BYTES) : start].hex()))
