"""`watch` and `wait_for`. The standard library cannot be told of a change to a file, so they poll its status."""

import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from .errors import CorruptStateError, UsageError, WaitTimeoutError
from .json_value import ABSENT, shown
from .piece_reader import PieceReader, Stored
from .steps import Steps

# In seconds. The pause grows while nothing changes.
_SHORTEST_POLL = 0.005
_LONGEST_POLL = 0.05
# An editor that saves in place leaves the file broken for a moment.
_SAVE_IN_PLACE = 0.2


class Candidate(NamedTuple):
    value: Any
    stored: Stored


class _Follower:
    def __init__(self, reader: PieceReader, *, allow_partial: bool) -> None:
        reader.address.require_right("read")
        self._reader = reader
        self._allow_partial = allow_partial
        self._may_have_changed: Callable[[], bool] | None = None
        self._is_due = True

    def _next_load(self, deadline: float = math.inf) -> Steps[Stored | None]:
        """The piece now, and on each later call when it may have changed. None at the deadline or the end."""
        reader = self._reader
        if self._may_have_changed is None:
            self._may_have_changed = reader.invocation.store.watch(reader.file.path)
            self._is_due = self._may_have_changed()
        pause = _SHORTEST_POLL
        while not reader.invocation.ending:
            if self._is_due:
                stored = yield from self._load_patiently()
                # Only now, so that a change is not forgotten when its load is cancelled.
                self._is_due = False
                return stored
            if (left := deadline - time.monotonic()) <= 0:
                break
            yield min(pause, left)
            pause = min(pause * 1.5, _LONGEST_POLL)
            self._is_due = self._may_have_changed()
        return None

    def _load_patiently(self) -> Steps[Stored]:
        try:
            return (yield from self._reader.load())
        except CorruptStateError:
            yield _SAVE_IN_PLACE
        return (yield from self._reader.load())

    def _value_of(self, stored: Stored) -> Any:
        """`ABSENT` if there is nothing to hand over: no value, or a partial one."""
        if stored.status == "partial" and not self._allow_partial:
            return ABSENT
        return self._reader.usable_value(stored, allow_partial=True)


class Watch(_Follower):
    _is_new: Callable[[Stored], bool]

    def begin(self, *, include_current: bool) -> None:
        self._is_new = (lambda _stored: True) if include_current else self._reader.baseline()

    def next_value(self) -> Steps[Any]:
        """`ABSENT` once the invocation has ended."""
        while stored := (yield from self._next_load()):
            if self._is_new(stored):
                self._is_new = _differs_from(stored.version)
                if (value := self._value_of(stored)) is not ABSENT:
                    self._reader.log_read(stored)
                    return value
        return ABSENT


class Wait(_Follower):
    """The predicate is the caller's to run, since an asynchronous one belongs on its event loop."""

    def __init__(self, reader: PieceReader, timeout_ms: float | None, *, allow_partial: bool) -> None:
        super().__init__(reader, allow_partial=allow_partial)
        if timeout_ms is not None and not timeout_ms >= 0:
            raise UsageError(f"timeout_ms must be 0 or more, but is {timeout_ms}.")
        self._timeout_ms = timeout_ms
        self._deadline = math.inf if timeout_ms is None else time.monotonic() + timeout_ms / 1000
        self._last_seen = "It has no value"
        self._last_offered: object = None

    def next_candidate(self) -> Steps[Candidate]:
        while stored := (yield from self._next_load(self._deadline)):
            if (stored.version, stored.stamp) == self._last_offered:
                continue
            self._last_offered = (stored.version, stored.stamp)
            if (value := self._value_of(stored)) is not ABSENT:
                self._last_seen = f"Version {stored.version} does not fit"
                return Candidate(value, stored)
            is_partial = stored.status == "partial"
            self._last_seen = "It is partial, and allow_partial is not set" if is_partial else "It has no value"
        self._reader.invocation.require_open()
        raise WaitTimeoutError(f"Waited {shown(self._timeout_ms)} ms for {self._reader.subject}. {self._last_seen}.")

    def accept(self, candidate: Candidate) -> Any:
        self._reader.log_read(candidate.stored)
        return candidate.value


def _differs_from(version: int) -> Callable[[Stored], bool]:
    return lambda stored: stored.version != version
