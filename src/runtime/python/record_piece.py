import io
import json
from collections.abc import Callable
from typing import Any, NoReturn

from .content_hash import content_hash
from .errors import CorruptStateError, FleetError, Place, StateValidationError, UsageError, unrecorded
from .json_scanner import TextFaultError, offset_of_path, parse_sound
from .json_value import ABSENT, SURROGATE, json_bytes
from .limits import MAX_DEPTH, MAX_LINE_BYTES
from .piece_format import misfit_reason
from .piece_reader import PieceReader, Stored
from .plain_json import too_large
from .schema_validator import valid_copy
from .steps import Steps, one_step
from .text_encoding import BOM, decode_text, is_utf16


class RecordPiece(PieceReader):
    """An append-only piece. Its value is the list of its records, and its version is their number."""

    def exists(self) -> Steps[bool]:
        self.address.require_right("read")
        return one_step(lambda: self.invocation.store.size_of(self.file.path) is not None)

    def in_run(self, run: str) -> PieceReader:
        if not self.piece.has_run_in_path:
            raise UsageError(
                f"All runs append to the one file of {self.subject}. To keep them apart, put {{run}} in its path."
            )
        return RecordPiece(self.address.in_run(run))

    def load(self) -> Steps[Stored]:
        return one_step(self._stored)

    def baseline(self) -> Callable[[Stored], bool]:
        size = self.invocation.store.size_of(self.file.path) or 0
        return lambda stored: stored.stamp != size

    def append(self, record: object) -> None:
        self.address.require_right("write")
        name, path = self.piece.name, self.file.path
        line = json_bytes(valid_copy(name, record, self.piece.validate, MAX_LINE_BYTES))
        if len(line) > MAX_LINE_BYTES:
            raise StateValidationError(name, [too_large(MAX_LINE_BYTES)])
        offset = self.invocation.store.append(path, line)
        payload = {"piece": name, "file": path, "offset": offset, "bytes": len(line), "hash": content_hash(line)}
        try:
            self.invocation.log("state_appended", payload)
        except (OSError, FleetError) as cause:
            raise unrecorded(path, cause) from cause

    def _stored(self) -> Stored:
        saved = self.invocation.store.read_appended(self.file.path)
        if saved is None:
            return Stored(ABSENT if isinstance(self.piece.spec.get("initial"), list) else [], 0, stamp=0)
        content = decode_text(saved, self.file.path).encode(errors="replace") if is_utf16(saved) else saved
        found = (self._record_in(line, number) for number, line in enumerate(io.BytesIO(content), start=1))
        records = [record for record in found if record is not ABSENT]
        return Stored(records, len(records), stamp=len(saved))

    def _record_in(self, line: bytes, number: int) -> Any:
        """`ABSENT` for a line that does not parse: blank, torn by a killed writer, or still being written."""
        text = line.decode(errors="surrogateescape").removeprefix(BOM)

        def corrupt(offset: int, reason: str) -> CorruptStateError:
            return CorruptStateError(self.file.path, Place(number, offset + 1), reason)

        try:
            record = parse_sound(text, MAX_DEPTH)
        except TextFaultError as fault:
            if _is_json(text):
                raise corrupt(fault.offset, fault.reason) from None
            return ABSENT
        if undecoded := SURROGATE.search(text):
            raise corrupt(undecoded.start(), "This is not UTF-8")
        if problems := self.piece.validate(record):
            raise corrupt(offset_of_path(text, problems[0].path), misfit_reason(self.piece.spec, problems[0]))
        return record


def _is_json(text: str) -> bool:
    try:
        json.loads(text, parse_int=float, parse_constant=_refuse_constant)
    except RecursionError:
        return True
    except ValueError:
        return False
    return True


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)
