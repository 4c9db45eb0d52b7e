"""Runs the steps of a call off the event loop. A call that raises `CancelledError` has written nothing."""

import asyncio
import inspect
import os
import sys
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from .steps import AwaitedCall, CallCancelled, Steps, awaited_call, one_step

T = TypeVar("T")

_turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
_begun_early: set[Future[Any]] = set()


@cache
def _threads() -> ThreadPoolExecutor:
    # The loop's own executor may be full of the agent's slow calls to a model.
    return ThreadPoolExecutor(thread_name_prefix="fleetstate")


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_threads.cache_clear)
    os.register_at_fork(after_in_child=_begun_early.clear)


async def perform(steps: Steps[T], *, in_turn: Hashable | None = None) -> T:
    """Calls with the same `in_turn` run one at a time, in the order in which they were awaited."""
    call = AwaitedCall()
    # A cancellation that the last call had to put off is delivered here, before this one does anything.
    await asyncio.sleep(0)
    if _begun_early:
        await asyncio.wait([asyncio.wrap_future(future) for future in _begun_early.copy()])
    if in_turn is None:
        return await _Performance(steps, call).run()
    turn = _turns.setdefault((asyncio.get_running_loop(), in_turn), asyncio.Lock())
    async with turn:
        return await _Performance(steps, call).run()


async def perform_regardless(work: Callable[[], T]) -> T:
    """Does work that must happen even in a task that is being cancelled."""
    return await _Performance(one_step(work), AwaitedCall()).run()


async def awaited(result: object) -> object:
    """What a function of the agent's gave, whether or not it is asynchronous."""
    return await result if inspect.isawaitable(result) else result


def begin_early(work: Callable[[], T]) -> Future[T]:
    """Starts work for a function that cannot await it. Later calls wait for it, so it still comes before them."""
    future = _threads().submit(work)
    _begun_early.add(future)
    future.add_done_callback(_begun_early.discard)
    return future


class _Performance(Generic[T]):
    _result: T

    def __init__(self, steps: Steps[T], call: AwaitedCall) -> None:
        self._steps = steps
        self._call = call
        self._context = copy_context()
        self._context.run(awaited_call.set, call)

    async def run(self) -> T:
        while (pause := await self._step()) is not None:
            await asyncio.sleep(pause)
        return self._result

    async def _step(self) -> float | None:
        """A thread cannot be interrupted, so a cancelled task waits to learn how far the step came."""
        requests_before = _cancel_requests()
        step = asyncio.wrap_future(_threads().submit(self._context.run, self._advance))
        cancellation = None
        while not step.done():
            try:
                await asyncio.wait([step])
            except asyncio.CancelledError as error:
                cancellation = error
                self._call.cancelled = True
        if cancellation is not None:
            failure = step.exception()
            if isinstance(failure, CallCancelled) or (failure is None and step.result() is not None):
                raise cancellation
            _put_off(cancellation, requests_before)
        return step.result()

    def _advance(self) -> float | None:
        try:
            return next(self._steps)
        except StopIteration as end:
            self._result = end.value
            return None


def _put_off(cancellation: asyncio.CancelledError, requests_before: int) -> None:
    """The call had already taken effect, so its caller is told the outcome, and is cancelled at its next `await`."""
    task = asyncio.current_task()
    if task is None:
        return
    others = min(requests_before, _cancel_requests() - 1)

    def cancel_again() -> None:
        if sys.version_info >= (3, 11):
            # `asyncio.timeout` withdraws its request when its block ends.
            if task.cancelling() <= others:
                return
            task.uncancel()
        task.cancel(*cancellation.args[:1])

    task.get_loop().call_soon(cancel_again)


def _cancel_requests() -> int:
    if sys.version_info >= (3, 11) and (task := asyncio.current_task()):
        return task.cancelling()
    return 0
