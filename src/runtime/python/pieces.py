"""The calls on a piece, for blocking code. `async_pieces` has the same ones for asyncio.

`Value` is what a read gives. `Input` is what a write takes: the same, with dicts allowed in place of models.
"""

import builtins
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeAlias, TypeVar

from .changes import Wait, Watch
from .errors import StateValidationError
from .event import Status
from .json_value import ABSENT
from .members import append_at, member_address, member_names, past_member_names, reader_at
from .piece_reader import Address, PieceReader
from .results import Reading, Versioned, Written
from .steps import finish
from .value_writer import ValueWriter, require_whole_number

Value = TypeVar("Value")
Input = TypeVar("Input")
# What `update` hands to its function: None too, for a locked piece that has no `initial`.
Current = TypeVar("Current")
Member = TypeVar("Member")

# Makes a value, given what was wrong with the last (None at first) and the attempt's number.
Producer: TypeAlias = Callable[[str | None, int], object]


class Readable(Generic[Value]):
    def __init__(self, reader: PieceReader) -> None:
        self._reader = reader

    def read(self, *, allow_partial: bool = False) -> Value:
        """The value. With `allow_partial`, even if it was written or marked as `partial`."""
        return self.read_versioned(allow_partial=allow_partial).value

    def read_versioned(self, *, allow_partial: bool = False) -> Reading[Value]:
        """The value with its version, status and note."""
        return finish(self._reader.read(allow_partial=allow_partial))

    def exists(self) -> bool:
        """Whether a value has been written. An `initial` one does not count."""
        return finish(self._reader.exists())


class ReadablePiece(Readable[Value]):
    def watch(self, *, include_current: bool = False, allow_partial: bool = False) -> Iterator[Value]:
        """Each new value from now until the invocation ends. A slow consumer gets the latest, and skips the others."""
        watch = Watch(self._reader, allow_partial=allow_partial)
        watch.begin(include_current=include_current)

        def values() -> Iterator[Value]:
            while (value := finish(watch.next_value())) is not ABSENT:
                yield value

        return values()

    def wait_for(
        self,
        predicate: Callable[[Value], object] | None = None,
        *,
        timeout_ms: float | None = None,
        allow_partial: bool = False,
    ) -> Value:
        """The first value that fits, starting with the present one. Without `timeout_ms`, the wait has no end."""
        wait = Wait(self._reader, timeout_ms, allow_partial=allow_partial)
        while True:
            candidate = finish(wait.next_candidate())
            if predicate is None or predicate(candidate.value):
                value: Value = wait.accept(candidate)
                return value

    def in_run(self, id: str) -> Readable[Value]:
        """The piece as another run left it."""
        return Readable(self._reader.in_run(id))


class _Revisable(ReadablePiece[Value]):
    def __init__(self, reader: PieceReader) -> None:
        super().__init__(reader)
        self._writer = ValueWriter(reader.address)

    def delete(self, *, if_version: int | None = None) -> Written:
        """Removes the value, as a revision like any other."""
        return finish(self._writer.delete(if_version))

    def mark(self, status: Status, note: str | None = None, *, if_version: int | None = None) -> Written:
        """Changes the status and leaves the value."""
        return finish(self._writer.mark(status, note, if_version))

    def rollback(self, rev: int, *, if_version: int | None = None) -> Written:
        """Commits the value and status that the piece had at a revision of its file."""
        return finish(self._writer.rollback(rev, if_version))

    def _write_with_retry(
        self, produce: Producer, attempts: int, status: Status, note: str | None, if_version: int | None
    ) -> Versioned[Value]:
        self._writer.require_write(if_version)
        require_whole_number("attempts", attempts, 1)
        feedback = None
        for attempt in range(1, attempts):
            value = produce(feedback, attempt)
            try:
                return finish(self._writer.write(value, status, note, if_version))
            except StateValidationError as error:
                feedback = error.feedback
        return finish(self._writer.write(produce(feedback, attempts), status, note, if_version))


class LockedPiece(_Revisable[Value], Generic[Value, Input, Current]):
    def update(
        self,
        change: Callable[[Current], Input],
        *,
        status: Status = "complete",
        note: str | None = None,
        if_version: int | None = None,
        allow_partial: bool = False,
    ) -> Versioned[Value]:
        """Changes the value under the file's lock. `change` returns the new value, and may run again."""
        return finish(self._writer.update(change, status, note, if_version, allow_partial=allow_partial))


class SingleWriterPiece(LockedPiece[Value, Input, Value]):
    def write(
        self, value: Input, *, status: Status = "complete", note: str | None = None, if_version: int | None = None
    ) -> Written:
        """Replaces the value. `partial` makes readers refuse it unless they allow that, and `note` says why."""
        return Written(finish(self._writer.write(value, status, note, if_version)).version)

    def write_with_retry(
        self,
        produce: Producer,
        *,
        attempts: int = 3,
        status: Status = "complete",
        note: str | None = None,
        if_version: int | None = None,
    ) -> Versioned[Value]:
        """Writes what `produce(feedback, attempt)` gives, and asks it again while the value breaks the schema."""
        return self._write_with_retry(produce, attempts, status, note, if_version)


class VersionedPiece(_Revisable[Value], Generic[Value, Input]):
    def write(self, value: Input, *, if_version: int, status: Status = "complete", note: str | None = None) -> Written:
        """Replaces the value if the piece is at `if_version`: 0 if it was never written."""
        return Written(finish(self._writer.write(value, status, note, if_version)).version)

    def write_with_retry(
        self,
        produce: Producer,
        *,
        if_version: int,
        attempts: int = 3,
        status: Status = "complete",
        note: str | None = None,
    ) -> Versioned[Value]:
        """Writes what `produce(feedback, attempt)` gives, and asks it again while the value breaks the schema."""
        return self._write_with_retry(produce, attempts, status, note, if_version)


class AppendOnlyPiece(ReadablePiece[Value], Generic[Value, Input]):
    def append(self, record: Input) -> None:
        finish(append_at(self._reader.address, record))


class _AnyPiece(SingleWriterPiece[Any, Any], AppendOnlyPiece[Any, Any]):
    """What every piece is at run time, so that a call which the types forbid gets its reason too."""


class PastCollection(Generic[Value]):
    def __init__(self, address: Address) -> None:
        self._address = address

    def list(self) -> builtins.list[str]:
        """The members' names, sorted. The path must have `{run}`."""
        return finish(past_member_names(self._address))

    def at(self, name: str) -> Readable[Value]:
        return Readable(reader_at(member_address(self._address, name)).in_run(self._address.run))


class Collection(Generic[Member, Value]):
    """The files of a piece whose path has `{name}`."""

    def __init__(self, address: Address) -> None:
        self._address = address

    def list(self) -> builtins.list[str]:
        """The members' names, sorted."""
        return finish(member_names(self._address))

    def at(self, name: str) -> Member:
        member: Member = accessor_at(member_address(self._address, name))
        return member

    def in_run(self, id: str) -> PastCollection[Value]:
        """Another run's members."""
        return PastCollection(self._address.in_run(id))


def accessor_at(address: Address) -> Any:
    return Collection(address) if address.is_whole_collection else _AnyPiece(reader_at(address))
