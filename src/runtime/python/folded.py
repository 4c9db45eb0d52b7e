"""What layers share that fold the records of an append-only piece: their cache, and `watch` and `wait_for`."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

from .async_pieces import AsyncChanges
from .async_steps import awaited, begin_early, perform
from .changes import Wait, Watch
from .json_value import ABSENT
from .piece_reader import Address, PieceReader, Stored
from .steps import Steps, finish, one_step

T = TypeVar("T")


class Guarded(Generic[T]):
    """A cache that threads take turns at. A fork may have caught it half changed, so the child makes its own."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._by_process: dict[int, tuple[threading.RLock, T]] = {}

    @contextmanager
    def use(self) -> Iterator[T]:
        pid = os.getpid()
        lock, cache = self._by_process.get(pid) or self._by_process.setdefault(pid, (threading.RLock(), self._make()))
        with lock:
            try:
                yield cache
            except KeyboardInterrupt:
                # It may have come between the reading of records and their folding.
                self._by_process.pop(pid, None)
                raise


class Folded(NamedTuple):
    """A value that a layer works out from the records of some files."""

    address: Address
    # What is being waited for, as a message names it.
    subject: str
    paths: Sequence[str]
    now: Callable[[], Any]
    # Called when the agent is given the value.
    delivered: Callable[[], object] = object

    def watch(self, *, include_current: bool) -> Iterator[Any]:
        watch = _Watch(_Reader(self))
        watch.begin(include_current=include_current)

        def values() -> Iterator[Any]:
            while (value := finish(watch.next_value())) is not ABSENT:
                yield value

        return values()

    def async_watch(self, *, include_current: bool) -> AsyncChanges[Any]:
        watch = _Watch(_Reader(self))
        return AsyncChanges(watch, begin_early(lambda: watch.begin(include_current=include_current)))

    def wait_for(self, fits: Callable[[Any], object], timeout_ms: float | None) -> Any:
        wait = _Wait(_Reader(self), timeout_ms)
        while not fits((candidate := finish(wait.next_candidate())).value):
            pass
        return wait.accept(candidate)

    async def async_wait_for(self, fits: Callable[[Any], object], timeout_ms: float | None) -> Any:
        wait = _Wait(_Reader(self), timeout_ms)
        while not await awaited(fits((candidate := await perform(wait.next_candidate())).value)):
            pass
        return await perform(one_step(lambda: wait.accept(candidate)))


class _Reader(PieceReader):
    """Its version grows only when the value changes, so records that leave it as it was wake nobody."""

    def __init__(self, folded: Folded) -> None:
        super().__init__(folded.address)
        self.subject = folded.subject
        self._folded = folded
        self._version = 0
        self._last: str | None = None
        self._watches: list[Callable[[], bool]] = []

    def may_have_changed(self) -> bool:
        self._watches = self._watches or [self.invocation.store.watch(path) for path in self._folded.paths]
        # Each must be asked, since each remembers what it last saw.
        return sum(watch() for watch in self._watches) > 0

    def load(self) -> Steps[Stored]:
        return one_step(self._look)

    def baseline(self) -> Callable[[Stored], bool]:
        version = self._look().version
        return lambda stored: stored.version != version

    def usable_value(self, stored: Stored, *, allow_partial: bool) -> Any:
        del allow_partial
        return stored.value

    def log_read(self, stored: Stored) -> None:
        del stored
        self._folded.delivered()

    def exists(self) -> NoReturn:
        raise NotImplementedError

    def in_run(self, run: str) -> NoReturn:
        raise NotImplementedError

    def _look(self) -> Stored:
        value = self._folded.now()
        text = repr(value)
        self._version += text != self._last
        self._last = text
        return Stored(value, self._version)


class _Watch(Watch):
    def __init__(self, reader: _Reader) -> None:
        super().__init__(reader, allow_partial=False)
        self._may_have_changed = reader.may_have_changed


class _Wait(Wait):
    def __init__(self, reader: _Reader, timeout_ms: float | None) -> None:
        super().__init__(reader, timeout_ms, allow_partial=False)
        self._may_have_changed = reader.may_have_changed
