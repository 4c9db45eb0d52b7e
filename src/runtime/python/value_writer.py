import inspect
from collections.abc import Callable
from typing import Any

from .errors import CorruptStateError, HistoryUnavailableError, UsageError, VersionConflictError, unrecorded
from .event import Operation, Status
from .json_value import ABSENT, canonical
from .limits import MAX_SAFE_INTEGER
from .manifest import Concurrency
from .note import kept_note
from .piece_format import Encoded, Slot, encode_value
from .piece_reader import Stored
from .plain_json import plain_copy
from .results import Versioned, Written
from .run_reset import is_unwritten, reset_piece
from .steps import Steps
from .store import Change, Plan, Snapshot
from .value_reader import ValueReader

_HOW_TO_WRITE = {
    "locked": "Several agents write it, so use update(), which loses none of their changes.",
    "versioned": "Use read_versioned(), and then write(value, if_version=version).",
    "single-writer": "Use write() or update().",
}


class ValueWriter(ValueReader):
    """Every way to change a piece that holds one value. Generated types show only those that an agent may use."""

    def write(self, value: object, status: Status, note: str | None, if_version: int | None) -> Steps[Versioned[Any]]:
        self.require_write(if_version)
        note = _checked_note(status, note)
        encoded = self._encode(value)

        def plan(current: Snapshot) -> Change:
            slot = self._slot_in(current)
            if not self._is_checked(current):
                self._valid_value_in(slot)
            return self._replacement("write", slot, encoded, status, note)

        written = yield from self._commit(if_version, plan, None if self.file.piece is None else encoded.saved)
        return Versioned(lambda: self.piece.dress(encoded.value), written.version)

    def update(
        self,
        change: Callable[[Any], object],
        status: Status,
        note: str | None,
        if_version: int | None,
        *,
        allow_partial: bool,
    ) -> Steps[Versioned[Any]]:
        self.require_mode("update", "single-writer", "locked")
        note = _checked_note(status, note)
        seen: Stored
        encoded: Encoded

        def plan(current: Snapshot) -> Change:
            nonlocal seen, encoded
            slot = self._slot_in(current)
            seen = self._stored_in(current, slot)
            before = self.usable_value(seen, allow_partial=allow_partial)
            # A locked piece has no other way to get its first value.
            if before is ABSENT and self.piece.spec["concurrency"] != "locked":
                raise self.missing(seen.version)
            after = change(None if before is ABSENT else before)
            self._require_returned_value(slot, before, after)
            encoded = self._encode(after)
            return self._replacement("update", slot, encoded, status, note)

        written = yield from self._commit(if_version, plan)
        if seen.status == "partial":
            try:
                self.log_read(seen)
            except OSError as cause:
                raise unrecorded(self.file.path, cause) from cause
        return Versioned(lambda: self.piece.dress(encoded.value), written.version)

    def delete(self, if_version: int | None) -> Steps[Written]:
        self._require_changeable()

        def plan(current: Snapshot) -> Change | None:
            slot = self._slot_to_discard(current)
            if not slot.is_present and not current.head.record_of(self.piece.name).get("status"):
                return None
            return self._replacement("delete", slot, None, None, None)

        return (yield from self._commit(if_version, plan))

    def mark(self, status: Status, note: str | None, if_version: int | None) -> Steps[Written]:
        self._require_changeable()
        note = _checked_note(status, note)

        def plan(current: Snapshot) -> Change:
            stored = self._stored_in(current, self._slot_in(current))
            if stored.value is ABSENT and "initial" not in self.piece.spec:
                raise self.missing(stored.version)
            checked = current.head.record_of(self.piece.name).get("checked")
            is_json = self.file.format == "json"
            return Change(
                self.piece.name, "mark", current.content, lambda: [] if is_json else None, status, note, checked
            )

        return (yield from self._commit(if_version, plan))

    def rollback(self, rev: int, if_version: int | None) -> Steps[Written]:
        if self.invocation.author.agent in self.piece.spec.get("restorers", ()):
            self.invocation.require_open()
        else:
            self._require_changeable()
        require_whole_number("The revision", rev, 0)
        # Reading first finishes a dead writer's commit, so that the log is whole up to the head.
        head = (yield from self.invocation.store.read(self.file, self.run)).head
        if rev > head.rev:
            raise HistoryUnavailableError(f"{self.file.path} has no revision {rev}. Its last is {head.rev}.")
        past, past_slot = self._revision(rev)
        encoded = self._encode(past_slot.value()) if past_slot.is_present else None
        status: Status | None = past.status or ("complete" if encoded else None)

        def plan(current: Snapshot) -> Change:
            change = self._replacement("rollback", self._slot_to_discard(current), encoded, status, past.note)
            return change._replace(restored=rev)

        return (yield from self._commit(if_version, plan))

    def require_write(self, if_version: int | None) -> None:
        if if_version is None:
            self.require_mode("write", "single-writer")
        else:
            self.require_mode("write", "single-writer", "versioned")

    def require_mode(self, call: str, *modes: Concurrency) -> None:
        self._require_changeable()
        mode = self.piece.spec["concurrency"]
        if mode not in modes:
            raise UsageError(f"This {call}() does not work on {self.subject}, which is {mode}. {_HOW_TO_WRITE[mode]}")

    def _require_changeable(self) -> None:
        self.address.require_right("write")
        if self.piece.spec["concurrency"] == "append-only":
            raise UsageError(f"{self.subject} is append-only: its records cannot be changed. Use append().")

    def _commit(self, if_version: int | None, edit: Plan, expected: bytes | None = None) -> Steps[Written]:
        if if_version is not None:
            require_whole_number("if_version", if_version, 0)
        store = self.invocation.store
        reset_first = False

        def plan(current: Snapshot) -> Change | None:
            nonlocal reset_first
            self.invocation.require_not_cancelled()
            reset_first = self._awaits_reset(current)
            if reset_first:
                return None
            if if_version is not None:
                self._require_version(current, if_version)
            change = edit(current)
            self.invocation.require_not_cancelled()
            return change

        while True:
            head = yield from store.commit(self.file, self.invocation.author, plan, expected)
            if not reset_first:
                return Written(head.record_of(self.piece.name).get("version", 0))
            yield from reset_piece(store, self.piece, self.file, self.run)

    def _replacement(
        self, op: Operation, slot: Slot, encoded: Encoded | None, status: Status | None, note: str | None
    ) -> Change:
        value, checked = (encoded.value, self.piece.spec["fingerprint"]) if encoded else (ABSENT, None)
        return Change(
            self.piece.name, op, slot.replaced_by(encoded), lambda: slot.patch_to(value), status, note, checked
        )

    def _slot_to_discard(self, current: Snapshot) -> Slot:
        """`delete` and `rollback` are how an agent gets rid of a corrupt file, unless other keys would go with it."""
        try:
            return self._slot_in(current)
        except CorruptStateError:
            if self.file.piece is None:
                raise
            return Slot(self.piece.spec, self.file.path, current.content)

    def _encode(self, value: object) -> Encoded:
        return encode_value(self.piece.spec, value, self.piece.validate)

    def _require_returned_value(self, slot: Slot, before: object, after: object) -> None:
        if inspect.iscoroutine(after):
            after.close()
            raise UsageError("The function given to update() must be synchronous: it runs inside the lock.")
        if after is not None or before is ABSENT or self.file.format != "json":
            return
        # None is also what a function gives that forgot to return, and a schema that allows null would let it pass.
        original = slot.value() if slot.is_present else self.piece.spec["initial"]
        if canonical(original) != canonical(plain_copy(self.piece.name, before)):
            raise UsageError("The function given to update() changed its argument but returned None. Return the value.")

    def _require_version(self, current: Snapshot, expected: int) -> None:
        record = current.head.record_of(self.piece.name)
        version = record.get("version", 0)
        # To a new run, a piece that was reset has never been written.
        if expected == version or (expected == 0 and is_unwritten(record) and not self._slot_in(current).is_present):
            return
        raise VersionConflictError(self.subject, expected, version)


def require_whole_number(what: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= MAX_SAFE_INTEGER:
        raise UsageError(f"{what} must be a whole number, {least} or more, but is {value!r}.")


def _checked_note(status: object, note: object) -> str | None:
    if status not in ("complete", "partial"):
        raise UsageError(f'A status is "complete" or "partial", not {status!r}.')
    return kept_note(note)
