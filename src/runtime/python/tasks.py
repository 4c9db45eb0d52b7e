"""`me.tasks`. Generated types show only the calls that an agent may make."""

import builtins
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar, overload

from .json_value import ABSENT
from .steps import finish
from .task import Input, Result, Status, Task
from .task_list import task_filter
from .task_reader import TasksWait, TasksWatch
from .task_writer import TaskWriter

# As `Input` and `Result`, with dicts allowed in place of models.
GivenInput = TypeVar("GivenInput")
GivenResult = TypeVar("GivenResult")


class ReadableTasks(Generic[Status, Input, Result]):
    def __init__(self, core: TaskWriter) -> None:
        self._core = core

    def get(self, id: str) -> Task[Status, Input, Result] | None:
        return finish(self._core.get(id))

    def list(
        self,
        *,
        status: Status | Collection[Status] | None = None,
        assignee: str | None = None,
        ready: bool | None = None,
        ids: Collection[str] | None = None,
    ) -> builtins.list[Task[Status, Input, Result]]:
        """In the order in which they were added."""
        fits = task_filter(self._core.board.rules, status, assignee, ready, ids)
        return self._core.select(fits)

    def watch(
        self,
        *,
        include_current: bool = False,
        status: Status | Collection[Status] | None = None,
        assignee: str | None = None,
        ready: bool | None = None,
        ids: Collection[str] | None = None,
    ) -> Iterator[builtins.list[Task[Status, Input, Result]]]:
        """The list, each time that it changes. A slow consumer gets the latest, and skips the others."""
        watch = TasksWatch(self._core, task_filter(self._core.board.rules, status, assignee, ready, ids))
        watch.begin(include_current=include_current)
        return iter(lambda: finish(watch.next_value()), ABSENT)

    def wait_for(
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
            tasks: builtins.list[Task[Status, Input, Result]] = (finish(wait.next_candidate())).value
            if (predicate or bool)(tasks):
                return tasks


class Tasks(ReadableTasks[Status, Input, Result], Generic[Status, Input, Result, GivenInput, GivenResult]):
    @overload
    def add(self, task: Mapping[str, object], /) -> bool: ...
    @overload
    def add(
        self, id: str, description: str, depends_on: Sequence[str] = (), *, priority: float = 0, input: GivenInput = ...
    ) -> bool: ...
    def add(self, *given: Any, **fields: Any) -> bool:
        """False if the id exists. Its dependencies need not have been added yet."""
        return self._core.add(given, fields)

    def add_dependency(self, id: str, depends_on: str) -> bool:
        """False if it depends on that one already."""
        return self._core.add_dependency(id, depends_on)

    def claim(self, id: str | None = None, *, status: Status | None = None) -> Task[Status, Input, Result] | None:
        """Takes that task, or the next that is ready, for as long as this invocation lives. None if none is free.

        With `status` it takes a task in that status alone. A reviewer names the status of the review.
        """
        return finish(self._core.claim(id, status))

    @overload
    def wait_to_claim(
        self,
        id: str | None = None,
        *,
        status: Status | None = None,
        until_idle: Literal[False] = False,
        timeout_ms: float | None = None,
    ) -> Task[Status, Input, Result]: ...
    @overload
    def wait_to_claim(
        self, id: str | None = None, *, status: Status | None = None, until_idle: bool, timeout_ms: float | None = None
    ) -> Task[Status, Input, Result] | None: ...
    def wait_to_claim(
        self,
        id: str | None = None,
        *,
        status: Status | None = None,
        until_idle: bool = False,
        timeout_ms: float | None = None,
    ) -> Task[Status, Input, Result] | None:
        """Claims as soon as it can. With `until_idle`, None once no task is free and nobody else is at work."""
        return finish(self._core.wait_to_claim(id, status, timeout_ms, until_idle=until_idle))

    def progress(
        self, id: str, progress: float | None = None, *, note: str | None = None
    ) -> Task[Status, Input, Result]:
        """`progress` is from 0 to 1."""
        return finish(self._core.progress(id, progress, note))

    def complete(self, id: str, result: GivenResult | None = None) -> Task[Status, Input, Result]:
        """With no result, it keeps the one that the task was handed in with."""
        return finish(self._core.complete(id, result))

    def fail(self, id: str, error: object = None, *, retry: bool = False) -> Task[Status, Input, Result]:
        """With `retry`, it returns to the board instead, while it has attempts left."""
        return finish(self._core.fail(id, error, retry=retry))

    def release(self, id: str, *, note: str | None = None) -> Task[Status, Input, Result]:
        """Gives it back to the board."""
        return finish(self._core.release(id, note))

    def set_status(
        self, id: str, status: Status, *, note: str | None = None, result: GivenResult | None = None
    ) -> Task[Status, Input, Result]:
        return finish(self._core.set_status(id, status, note, result))

    def retry(self, id: str, *, note: str | None = None) -> Task[Status, Input, Result]:
        """Puts a failed task back on the board, with all its attempts. Any writer may."""
        return finish(self._core.retry(id, note))
