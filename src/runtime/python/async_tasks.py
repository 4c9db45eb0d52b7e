"""`me.tasks` for asyncio. `tasks.py` has its blocking twin."""

import builtins
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Generic, Literal, overload

from .async_pieces import AsyncChanges
from .async_steps import awaited, begin_early, perform
from .steps import Steps, one_step
from .task import Input, Result, Status, Task
from .task_list import task_filter
from .task_reader import TasksWait, TasksWatch
from .task_writer import TaskWriter
from .tasks import GivenInput, GivenResult


class AsyncReadableTasks(Generic[Status, Input, Result]):
    def __init__(self, core: TaskWriter) -> None:
        self._core = core

    async def get(self, id: str) -> Task[Status, Input, Result] | None:
        return await perform(self._core.get(id))

    async def list(
        self,
        *,
        status: Status | Collection[Status] | None = None,
        assignee: str | None = None,
        ready: bool | None = None,
        ids: Collection[str] | None = None,
    ) -> builtins.list[Task[Status, Input, Result]]:
        """In the order in which they were added."""
        fits = task_filter(self._core.board.rules, status, assignee, ready, ids)
        return await perform(one_step(lambda: self._core.select(fits)))

    def watch(
        self,
        *,
        include_current: bool = False,
        status: Status | Collection[Status] | None = None,
        assignee: str | None = None,
        ready: bool | None = None,
        ids: Collection[str] | None = None,
    ) -> AsyncChanges[builtins.list[Task[Status, Input, Result]]]:
        """The list, each time that it changes. A slow consumer gets the latest, and skips the others."""
        watch = TasksWatch(self._core, task_filter(self._core.board.rules, status, assignee, ready, ids))
        return AsyncChanges(watch, begin_early(lambda: watch.begin(include_current=include_current)))

    async def wait_for(
        self,
        predicate: Callable[[builtins.list[Task[Status, Input, Result]]], object] | None = None,
        *,
        timeout_ms: float | None = None,
        status: Status | Collection[Status] | None = None,
        assignee: str | None = None,
        ready: bool | None = None,
        ids: Collection[str] | None = None,
    ) -> builtins.list[Task[Status, Input, Result]]:
        """The first list that fits, starting with the present one. With no predicate, the first that is not empty."""
        wait = TasksWait(self._core, task_filter(self._core.board.rules, status, assignee, ready, ids), timeout_ms)
        while True:
            tasks: builtins.list[Task[Status, Input, Result]] = (await perform(wait.next_candidate())).value
            if await awaited((predicate or bool)(tasks)):
                return tasks


class AsyncTasks(AsyncReadableTasks[Status, Input, Result], Generic[Status, Input, Result, GivenInput, GivenResult]):
    @overload
    async def add(self, task: Mapping[str, object], /) -> bool: ...
    @overload
    async def add(
        self, id: str, description: str, depends_on: Sequence[str] = (), *, priority: float = 0, input: GivenInput = ...
    ) -> bool: ...
    async def add(self, *given: Any, **fields: Any) -> bool:
        """False if the id exists. Its dependencies need not have been added yet."""
        return await perform(one_step(lambda: self._core.add(given, fields)), in_turn=self._core.board)

    async def add_dependency(self, id: str, depends_on: str) -> bool:
        """False if it depends on that one already."""
        return await perform(one_step(lambda: self._core.add_dependency(id, depends_on)), in_turn=self._core.board)

    async def claim(self, id: str | None = None, *, status: Status | None = None) -> Task[Status, Input, Result] | None:
        """Takes that task, or the next that is ready, for as long as this invocation lives. None if none is free.

        With `status` it takes a task in that status alone. A reviewer names the status of the review.
        """
        return await perform(self._core.claim(id, status))

    @overload
    async def wait_to_claim(
        self,
        id: str | None = None,
        *,
        status: Status | None = None,
        until_idle: Literal[False] = False,
        timeout_ms: float | None = None,
    ) -> Task[Status, Input, Result]: ...
    @overload
    async def wait_to_claim(
        self, id: str | None = None, *, status: Status | None = None, until_idle: bool, timeout_ms: float | None = None
    ) -> Task[Status, Input, Result] | None: ...
    async def wait_to_claim(
        self,
        id: str | None = None,
        *,
        status: Status | None = None,
        until_idle: bool = False,
        timeout_ms: float | None = None,
    ) -> Task[Status, Input, Result] | None:
        """Claims as soon as it can. With `until_idle`, None once no task is free and nobody else is at work."""
        return await perform(self._core.wait_to_claim(id, status, timeout_ms, until_idle=until_idle))

    async def progress(
        self, id: str, progress: float | None = None, *, note: str | None = None
    ) -> Task[Status, Input, Result]:
        """`progress` is from 0 to 1."""
        return await self._in_turn(id, self._core.progress(id, progress, note))

    async def complete(self, id: str, result: GivenResult | None = None) -> Task[Status, Input, Result]:
        """With no result, it keeps the one that the task was handed in with."""
        return await self._in_turn(id, self._core.complete(id, result))

    async def fail(self, id: str, error: object = None, *, retry: bool = False) -> Task[Status, Input, Result]:
        """With `retry`, it returns to the board instead, while it has attempts left."""
        return await self._in_turn(id, self._core.fail(id, error, retry=retry))

    async def release(self, id: str, *, note: str | None = None) -> Task[Status, Input, Result]:
        """Gives it back to the board."""
        return await self._in_turn(id, self._core.release(id, note))

    async def set_status(
        self, id: str, status: Status, *, note: str | None = None, result: GivenResult | None = None
    ) -> Task[Status, Input, Result]:
        return await self._in_turn(id, self._core.set_status(id, status, note, result))

    async def retry(self, id: str, *, note: str | None = None) -> Task[Status, Input, Result]:
        """Puts a failed task back on the board, with all its attempts. Any writer may."""
        return await self._in_turn(id, self._core.retry(id, note))

    async def _in_turn(self, id: str, steps: Steps[Task[Any, Any, Any]]) -> Task[Status, Input, Result]:
        return await perform(steps, in_turn=(self._core.board, str(id)))
