import io
import json
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, NoReturn

from .errors import CorruptStateError, NewerFormatError, Place
from .json_scanner import TextFaultError, offset_of_path, parse_sound
from .json_value import ABSENT, SURROGATE
from .limits import MAX_DEPTH
from .piece_format import misfit_reason
from .piece_type import PieceType
from .text_encoding import BOM, decode_text, is_utf16


class RecordFile(NamedTuple):
    """The file of an append-only piece, and what its records must be."""

    path: str
    piece: PieceType
    # For records that have a `format`: the highest that this code knows.
    format: int | None = None
    # Takes the error of a record that does not fit, which is then skipped. Without it, the error is raised.
    on_corrupt: Callable[[CorruptStateError], None] | None = None


def require_line_feeds(path: str, content: bytes, on_corrupt: Callable[[CorruptStateError], None] | None) -> None:
    """A file whose lines end with CR alone would pass for one torn line, and so for empty. It is from the start."""
    end = content.find(b"\n")
    first = content if end < 0 else content[:end]
    if b"\r" not in first.rstrip(b"\t\r ") or is_json(first):
        return
    error = CorruptStateError(path, Place(), "Its lines end with CR alone, not LF or CRLF")
    if on_corrupt is None:
        raise error
    on_corrupt(error)


def records_of(file: RecordFile, saved: bytes) -> list[Any]:
    """The records of a whole file, however it was saved."""
    content = decode_text(saved, file.path).encode(errors="replace") if is_utf16(saved) else saved
    require_line_feeds(file.path, content, file.on_corrupt)
    return records_in(file, content)


def records_in(file: RecordFile, content: bytes, lines_before: Callable[[], int] = int) -> list[Any]:
    """The records in some lines of a file. `lines_before` is asked only for an error."""

    def numbered(number: int) -> int:
        return lines_before() + number

    lines = enumerate(io.BytesIO(content), start=1)
    found = (record_in(file, line, partial(numbered, number)) for number, line in lines)
    return [record for record in found if record is not ABSENT]


def record_in(file: RecordFile, line: bytes, number: Callable[[], int]) -> Any:
    """`ABSENT` for a line that does not parse: blank, torn by a killed writer, or still being written."""
    try:
        return _checked_record(file, line, number)
    except CorruptStateError as error:
        if file.on_corrupt is None:
            raise
        file.on_corrupt(error)
        return ABSENT


def _checked_record(file: RecordFile, line: bytes, number: Callable[[], int]) -> Any:
    text = _text_of(line)

    def corrupt(offset: int, reason: str) -> CorruptStateError:
        return CorruptStateError(file.path, Place(number(), offset + 1), reason)

    try:
        record = parse_sound(text, MAX_DEPTH)
    except TextFaultError as fault:
        if is_json(line):
            raise corrupt(fault.offset, fault.reason) from None
        return ABSENT
    written = record.get("format") if isinstance(record, dict) else None
    if file.format is not None and isinstance(written, int | float) and written > file.format:
        raise NewerFormatError(file.path, int(written))
    if undecoded := SURROGATE.search(text):
        raise corrupt(undecoded.start(), "This is not UTF-8")
    if problems := file.piece.validate(record):
        raise corrupt(offset_of_path(text, problems[0].path), misfit_reason(file.piece.spec, problems[0]))
    return record


def is_json(line: bytes) -> bool:
    try:
        json.loads(_text_of(line), parse_int=float, parse_constant=_refuse_constant)
    except RecursionError:
        return True
    except ValueError:
        return False
    return True


def _text_of(line: bytes) -> str:
    return line.decode(errors="surrogateescape").removeprefix(BOM)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)
