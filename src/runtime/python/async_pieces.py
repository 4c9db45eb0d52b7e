"""The calls of `pieces`, for asyncio. They touch files only from other threads."""

import asyncio
import builtins
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar, cast

from .async_steps import awaited, begin_early, perform
from .changes import Wait, Watch
from .errors import StateValidationError
from .event import Status
from .json_value import ABSENT
from .members import append_at, member_address, member_names, past_member_names, reader_at
from .piece_reader import Address, PieceReader
from .pieces import Current, Input, Member, Producer, Value
from .results import Reading, Versioned, Written
from .steps import Steps, one_step
from .value_writer import ValueWriter, require_whole_number

T = TypeVar("T")


class AsyncReadable(Generic[Value]):
    def __init__(self, reader: PieceReader) -> None:
        self._reader = reader

    async def read(self, *, allow_partial: bool = False) -> Value:
        """The value. With `allow_partial`, even if it was written or marked as `partial`."""
        return (await self.read_versioned(allow_partial=allow_partial)).value

    async def read_versioned(self, *, allow_partial: bool = False) -> Reading[Value]:
        """The value with its version, status and note."""
        return await perform(self._reader.read(allow_partial=allow_partial))

    async def exists(self) -> bool:
        """Whether a value has been written. An `initial` one does not count."""
        return await perform(self._reader.exists())


class AsyncReadablePiece(AsyncReadable[Value]):
    def watch(self, *, include_current: bool = False, allow_partial: bool = False) -> "AsyncChanges[Value]":
        """Each new value from now until the invocation ends. A slow consumer gets the latest, and skips the others."""
        watch = Watch(self._reader, allow_partial=allow_partial)
        return AsyncChanges(watch, begin_early(lambda: watch.begin(include_current=include_current)))

    async def wait_for(
        self,
        predicate: Callable[[Value], object] | None = None,
        *,
        timeout_ms: float | None = None,
        allow_partial: bool = False,
    ) -> Value:
        """The first value that fits, starting with the present one. `predicate` may be asynchronous."""
        wait = Wait(self._reader, timeout_ms, allow_partial=allow_partial)
        candidate = await perform(wait.next_candidate())
        while predicate is not None and not await awaited(predicate(candidate.value)):
            candidate = await perform(wait.next_candidate())
        value: Value = await perform(one_step(lambda: wait.accept(candidate)))
        return value

    def in_run(self, id: str) -> AsyncReadable[Value]:
        """The piece as another run left it."""
        return AsyncReadable(self._reader.in_run(id))

    async def _in_turn(self, steps: Steps[T]) -> T:
        return await perform(steps, in_turn=(id(self._reader.invocation.store), self._reader.file.path))


class AsyncChanges(AsyncIterator[Value]):
    """Unlike an asynchronous generator, it can be asked again after a wait for its next value has timed out."""

    def __init__(self, watch: Watch, begun: Future[None]) -> None:
        self._watch = watch
        self._begun = begun
        self._is_closed = False

    async def __anext__(self) -> Value:
        await asyncio.shield(asyncio.wrap_future(self._begun))
        if self._is_closed or (value := await perform(self._watch.next_value())) is ABSENT:
            raise StopAsyncIteration
        return cast(Value, value)

    async def aclose(self) -> None:
        self._is_closed = True


class _Revisable(AsyncReadablePiece[Value]):
    def __init__(self, reader: PieceReader) -> None:
        super().__init__(reader)
        self._writer = ValueWriter(reader.address)

    async def delete(self, *, if_version: int | None = None) -> Written:
        """Removes the value, as a revision like any other."""
        return await self._in_turn(self._writer.delete(if_version))

    async def mark(self, status: Status, note: str | None = None, *, if_version: int | None = None) -> Written:
        """Changes the status and leaves the value."""
        return await self._in_turn(self._writer.mark(status, note, if_version))

    async def rollback(self, rev: int, *, if_version: int | None = None) -> Written:
        """Commits the value and status that the piece had at a revision of its file."""
        return await self._in_turn(self._writer.rollback(rev, if_version))

    async def _write(self, value: object, status: Status, note: str | None, if_version: int | None) -> Versioned[Value]:
        return await self._in_turn(self._writer.write(value, status, note, if_version))

    async def _write_with_retry(
        self, produce: Producer, attempts: int, status: Status, note: str | None, if_version: int | None
    ) -> Versioned[Value]:
        self._writer.require_write(if_version)
        require_whole_number("attempts", attempts, 1)
        feedback = None
        for attempt in range(1, attempts):
            value = await awaited(produce(feedback, attempt))
            try:
                return await self._write(value, status, note, if_version)
            except StateValidationError as error:
                feedback = error.feedback
        return await self._write(await awaited(produce(feedback, attempts)), status, note, if_version)


class AsyncLockedPiece(_Revisable[Value], Generic[Value, Input, Current]):
    async def update(
        self,
        change: Callable[[Current], Input],
        *,
        status: Status = "complete",
        note: str | None = None,
        if_version: int | None = None,
        allow_partial: bool = False,
    ) -> Versioned[Value]:
        """Changes the value under the file's lock. `change` is synchronous, runs on a thread, and may run again."""
        return await self._in_turn(self._writer.update(change, status, note, if_version, allow_partial=allow_partial))


class AsyncSingleWriterPiece(AsyncLockedPiece[Value, Input, Value]):
    async def write(
        self, value: Input, *, status: Status = "complete", note: str | None = None, if_version: int | None = None
    ) -> Written:
        """Replaces the value. `partial` makes readers refuse it unless they allow that, and `note` says why."""
        return Written((await self._write(value, status, note, if_version)).version)

    async def write_with_retry(
        self,
        produce: Producer,
        *,
        attempts: int = 3,
        status: Status = "complete",
        note: str | None = None,
        if_version: int | None = None,
    ) -> Versioned[Value]:
        """Writes what `produce(feedback, attempt)` gives or awaits, and asks again while it breaks the schema."""
        return await self._write_with_retry(produce, attempts, status, note, if_version)


class AsyncVersionedPiece(_Revisable[Value], Generic[Value, Input]):
    async def write(
        self, value: Input, *, if_version: int, status: Status = "complete", note: str | None = None
    ) -> Written:
        """Replaces the value if the piece is at `if_version`: 0 if it was never written."""
        return Written((await self._write(value, status, note, if_version)).version)

    async def write_with_retry(
        self,
        produce: Producer,
        *,
        if_version: int,
        attempts: int = 3,
        status: Status = "complete",
        note: str | None = None,
    ) -> Versioned[Value]:
        """Writes what `produce(feedback, attempt)` gives or awaits, and asks again while it breaks the schema."""
        return await self._write_with_retry(produce, attempts, status, note, if_version)


class AsyncAppendOnlyPiece(AsyncReadablePiece[Value], Generic[Value, Input]):
    async def append(self, record: Input) -> None:
        await self._in_turn(append_at(self._reader.address, record))


class _AnyPiece(AsyncSingleWriterPiece[Any, Any], AsyncAppendOnlyPiece[Any, Any]):
    """What every piece is at run time, so that a call which the types forbid gets its reason too."""


class AsyncPastCollection(Generic[Value]):
    def __init__(self, address: Address) -> None:
        self._address = address

    async def list(self) -> builtins.list[str]:
        """The members' names, sorted. The path must have `{run}`."""
        return await perform(past_member_names(self._address))

    def at(self, name: str) -> AsyncReadable[Value]:
        return AsyncReadable(reader_at(member_address(self._address, name)).in_run(self._address.run))


class AsyncCollection(Generic[Member, Value]):
    """The files of a piece whose path has `{name}`."""

    def __init__(self, address: Address) -> None:
        self._address = address

    async def list(self) -> builtins.list[str]:
        """The members' names, sorted."""
        return await perform(member_names(self._address))

    def at(self, name: str) -> Member:
        member: Member = async_accessor_at(member_address(self._address, name))
        return member

    def in_run(self, id: str) -> AsyncPastCollection[Value]:
        """Another run's members."""
        return AsyncPastCollection(self._address.in_run(id))


def async_accessor_at(address: Address) -> Any:
    return AsyncCollection(address) if address.is_whole_collection else _AnyPiece(reader_at(address))
