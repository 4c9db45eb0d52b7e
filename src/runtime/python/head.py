import json
from typing import NamedTuple, TypedDict

from .content_hash import is_content_hash
from .errors import NewerFormatError
from .event import Status
from .json_value import is_safe_integer, json_bytes

HEAD_FORMAT = 1


class PieceRecord(TypedDict, total=False):
    """What the last commit of one piece left. It is empty for a piece that has had none."""

    # The revision that last wrote the piece.
    version: int
    agent: str
    run: str | None
    status: Status | None
    note: str
    # The fingerprint of the schema that the value was validated against, which spares a reader doing it again.
    checked: str


class Head(NamedTuple):
    """A file's revision, and what it holds."""

    rev: int
    hash: str | None
    pieces: dict[str, PieceRecord]

    def record_of(self, piece: str) -> PieceRecord:
        return self.pieces.get(piece, {})


def encode_head(head: Head, event_line: bytes) -> bytes:
    """One JSON object whose second line is the event, so that any successor can log the very same bytes."""
    members = json_bytes({"format": HEAD_FORMAT, "rev": head.rev, "hash": head.hash, "pieces": head.pieces})
    return b'%b,"event":\n%b\n}\n' % (members[:-1], event_line)


def event_line_of(saved_head: bytes) -> bytes:
    return saved_head.partition(b"\n")[2].partition(b"\n")[0]


def parse_head(saved: bytes, file: str) -> Head | None:
    """None for a damaged head. Raises `NewerFormatError`, naming `file`, for one from a later release."""
    try:
        head = json.loads(saved.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    if not isinstance(head, dict) or type(head.get("format")) not in (int, float):
        return None
    if head["format"] > HEAD_FORMAT:
        raise NewerFormatError(file, head["format"])
    pieces = head.get("pieces")
    is_whole = (
        head["format"] == HEAD_FORMAT
        and is_safe_integer(head.get("rev"))
        and (head.get("hash", "") is None or is_content_hash(head.get("hash")))
        and isinstance(pieces, dict)
        and all(isinstance(piece, dict) and is_safe_integer(piece.get("version")) for piece in pieces.values())
        and isinstance(head.get("event"), dict)
    )
    return Head(head["rev"], head["hash"], head["pieces"]) if is_whole else None
