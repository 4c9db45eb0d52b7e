from collections.abc import Callable
from typing import Any

from .history import PastRevision, last_revision_in, revision_at
from .json_value import ABSENT
from .piece_format import Slot, open_slot
from .piece_reader import PieceReader, Stored
from .run_reset import is_left_over, require_not_superseded, reset_piece
from .steps import Steps
from .store import Snapshot


class ValueReader(PieceReader):
    """Reads a piece that holds one value: any but an append-only one."""

    def exists(self) -> Steps[bool]:
        self.address.require_right("read")
        return (yield from self.load()).value is not ABSENT

    def in_run(self, run: str) -> PieceReader:
        address = self.address.in_run(run)
        return ValueReader(address) if self.piece.has_run_in_path else _PastValueReader(address)

    def load(self) -> Steps[Stored]:
        while True:
            snapshot = yield from self.invocation.store.read(self.file, self.run)
            if not self._awaits_reset(snapshot):
                return self._stored_in(snapshot, self._slot_in(snapshot))
            yield from reset_piece(self.invocation.store, self.piece, self.file, self.run)

    def baseline(self) -> Callable[[Stored], bool]:
        digest, head = self.invocation.store.peek(self.file)
        if head is None:
            return lambda stored: stored.stamp != digest
        version = head.record_of(self.piece.name).get("version", 0)
        return lambda stored: stored.version != version

    def _awaits_reset(self, snapshot: Snapshot) -> bool:
        """Comes after the snapshot is read, so that one which a later run has touched is never taken for this run's."""
        is_ours = require_not_superseded(self.invocation.store, self.piece, self.run, self.subject)
        return is_ours and is_left_over(self.piece, snapshot.head, self.run)

    def _slot_in(self, snapshot: Snapshot) -> Slot:
        return open_slot(self.piece.spec, self.file.path, snapshot.content, is_sound=self._is_checked(snapshot))

    def _stored_in(self, snapshot: Snapshot, slot: Slot) -> Stored:
        record = snapshot.head.record_of(self.piece.name)
        return Stored(
            value=slot.value() if self._is_checked(snapshot) else self._valid_value_in(slot),
            version=record.get("version", 0),
            status=record.get("status"),
            note=record.get("note"),
            writer=record.get("agent"),
            stamp=snapshot.head.hash,
        )

    def _is_checked(self, snapshot: Snapshot) -> bool:
        """Whether the value was validated against this very schema when it was committed."""
        return snapshot.head.record_of(self.piece.name).get("checked") == self.piece.spec["fingerprint"]

    def _valid_value_in(self, slot: Slot) -> Any:
        value = slot.value()
        if slot.is_present and self.file.format != "binary" and (problems := self.piece.validate(value)):
            raise slot.misfit(problems[0])
        return value

    def _revision(self, rev: int) -> tuple[PastRevision, Slot]:
        past = revision_at(self.invocation.store, self.file, self.piece.name, rev)
        return past, open_slot(self.piece.spec, f"{self.file.path} at revision {rev}", past.content)


class _PastValueReader(ValueReader):
    """Reads what a run last wrote to a file that all runs share, which only history still has."""

    def exists(self) -> Steps[bool]:
        self.address.require_right("read")
        if not self.piece.is_reset and self._last_revision() == 0:
            return False
        return (yield from super().exists())

    def load(self) -> Steps[Stored]:
        if self.piece.is_reset and self.invocation.store.current_run() == self.run:
            return (yield from super().load())
        rev = self._last_revision()
        # A persistent piece did not begin that run at its initial value, so that is no answer.
        if rev == 0 and not self.piece.is_reset:
            raise self.missing(0)
        past, slot = self._revision(rev)
        return Stored(self._valid_value_in(slot), past.version, past.status, past.note, past.agent)

    def _last_revision(self) -> int:
        return last_revision_in(self.invocation.store, self.file, self.piece.name, self.run)
