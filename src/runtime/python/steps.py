"""One implementation of every call serves both blocking and asyncio code.

A call is a generator that yields the seconds for which it wants to pause. It holds no lock while it is paused, so it
can be dropped there. `finish` sleeps through the pauses; `async_steps` runs the steps on a thread and awaits them.
"""

import time
from collections.abc import Callable, Generator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Steps: TypeAlias = Generator[float, None, T]


@dataclass
class AwaitedCall:
    """What the steps of a call can know of the task that awaits them."""

    began: float = field(default_factory=time.monotonic)
    cancelled: bool = False


class CallCancelled(BaseException):
    """Unwinds the steps of a call whose task was cancelled before it had changed anything."""


awaited_call: ContextVar[AwaitedCall | None] = ContextVar("awaited_call", default=None)


def finish(steps: Steps[T]) -> T:
    while True:
        try:
            pause = next(steps)
        except StopIteration as end:
            result: T = end.value
            return result
        time.sleep(pause)


def finish_regardless(steps: Steps[T]) -> T:
    """Goes on to the end even if the task that awaits the present call is cancelled."""
    token = awaited_call.set(None)
    try:
        return finish(steps)
    finally:
        awaited_call.reset(token)


def one_step(work: Callable[[], T]) -> Steps[T]:
    yield from ()
    return work()


def stop_if_cancelled() -> None:
    call = awaited_call.get()
    if call and call.cancelled:
        raise CallCancelled


def waiting_since() -> float:
    """When the present call began to wait, on the monotonic clock. An awaited one may have queued before this."""
    call = awaited_call.get()
    return call.began if call else time.monotonic()
