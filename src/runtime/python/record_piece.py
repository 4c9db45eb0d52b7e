from collections.abc import Callable

from .content_hash import content_hash
from .errors import StateValidationError, UsageError
from .json_value import ABSENT, json_bytes
from .limits import MAX_LINE_BYTES
from .piece_reader import PieceReader, Stored
from .plain_json import too_large
from .record_lines import RecordFile, records_of
from .schema_validator import valid_copy
from .steps import Steps, one_step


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
        self.invocation.log_change(path, "state_appended", payload)

    def _stored(self) -> Stored:
        saved = self.invocation.store.read_appended(self.file.path)
        if saved is None:
            return Stored(ABSENT if isinstance(self.piece.spec.get("initial"), list) else [], 0, stamp=0)
        records = records_of(RecordFile(self.file.path, self.piece), saved)
        return Stored(records, len(records), stamp=len(saved))
