from collections.abc import Mapping
from typing import Any

from .async_tasks import AsyncTasks
from .layer import Layer, LayerContext, LayerFleet
from .manifest import Schema
from .schema_validator import SchemaCompiler
from .steps import Steps
from .task_board import AnyTask, TaskBoard
from .task_list import TaskList, count_tasks
from .task_restorer import TaskRestorer
from .task_rules import TaskRules
from .task_writer import TaskValidators, TaskWriter
from .tasks import Tasks

_NEW_TASK: Schema = {
    "type": "object",
    "required": ["id"],
    "additionalProperties": False,
    "properties": {
        "id": {"type": "string"},
        "description": {"type": "string"},
        "dependsOn": {"type": "array", "items": {"type": "string"}},
        "priority": {"type": "number"},
        "input": True,
    },
}
_REPORT: Schema = {
    "properties": {"progress": {"type": "number", "minimum": 0, "maximum": 1}, "note": {"type": "string"}}
}


class TasksLayer(Layer):
    def __init__(self, settings: Any, fleet: LayerFleet) -> None:
        super().__init__(settings, fleet)
        schemas = (_NEW_TASK, _REPORT, settings.get("input", True), settings.get("result", True))
        self._validators = TaskValidators(*map(SchemaCompiler(fleet.manifest["$defs"]).validator, schemas))
        self._rules = TaskRules(settings)
        # A handle is in one run at a time, so only the last board is kept.
        self._last: tuple[TaskBoard, TaskList] | None = None

    def enter(self, context: LayerContext) -> TaskWriter:
        return TaskWriter(*self._board_of(context.run), context, self._validators)

    def members(self, core: TaskWriter) -> Mapping[str, object]:
        return {"tasks": Tasks(core)}

    def async_members(self, core: TaskWriter) -> Mapping[str, object]:
        return {"tasks": AsyncTasks(core)}

    def summary(self, run: str) -> Steps[dict[str, Any] | None]:
        yield from ()
        return count_tasks(self._rules, self._tasks_of(run))

    def restorer(self) -> TaskRestorer:
        return TaskRestorer(self._rules, self.fleet.store, self._tasks_of)

    def _tasks_of(self, run: str) -> list[AnyTask]:
        _board, every_task = self._board_of(run)
        every_task.refresh(every_file=True)
        return every_task.select(lambda _task: True)

    def _board_of(self, run: str) -> tuple[TaskBoard, TaskList]:
        last = self._last
        if last is None or last[0].run != run:
            board = TaskBoard(self._rules, self.fleet, run)
            last = self._last = (board, TaskList(board))
        return last
