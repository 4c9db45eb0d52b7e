from copy import deepcopy
from typing import Any, TypeAlias

from .layer import LayerFleet
from .layer_commit import peek_json
from .record_lines import RecordFile
from .task import Task
from .task_graph import NONE
from .task_hints import holder_field
from .task_id import task_key
from .task_index import Definition, TaskIndex
from .task_rules import CATALOGUE_PIECE, TASKS_FORMAT, TASKS_PIECE, Record, TaskRules, holder_of

AnyTask: TypeAlias = Task[Any, Any, Any]


class TaskBoard:
    """One run's board, as anybody may read it: with no lock on a file, and writing nothing."""

    def __init__(self, rules: TaskRules, fleet: LayerFleet, run: str) -> None:
        catalogue = fleet.piece(CATALOGUE_PIECE)
        self.store = fleet.store
        self.rules = rules
        self.run = run
        self.catalogue_path = catalogue.file_of(run, None).path
        self.index = TaskIndex(self.store, RecordFile(self.catalogue_path, catalogue, TASKS_FORMAT), rules)
        # The tasks that calls on this handle are trying for, so that others need not queue for the same.
        self.sought: set[str] = set()
        self._items = fleet.piece(TASKS_PIECE)
        self._dress = fleet.dress

    def stored_keys(self) -> list[str]:
        """The keys of the tasks that have a file."""
        return self._items.names_in(self.store, self.run)

    def record(self, id: str) -> Record:
        path = self._items.file_of(self.run, task_key(id)).path
        return self.rules.record_of(id, peek_json(self.store, self._items, path, TASKS_FORMAT))

    def is_contested(self, key: str) -> bool:
        """Whether some call, here or in another process, seems to be about to take or change the task."""
        return key in self.sought or self.store.is_busy(self._items.file_of(self.run, key).path)

    def is_alive(self, invocation: str) -> bool:
        return self.store.is_alive(invocation, self.rules.lease_ms)

    def has_lapsed(self, record: Record) -> bool:
        holder = holder_of(record)
        return holder is not None and not self.is_alive(holder)

    def blockers_of(self, definition: Definition) -> list[str]:
        """By the dependencies' own files, not by the hints."""
        return [id for id in definition["dependsOn"] if self.rules.kind_of(self.record(id)) != "done"]

    def is_misled(self, key: str, record: Record) -> bool:
        """Whether the index believes, with no doubt, something other than this."""
        entry = self.index.entry(key)
        if not entry or entry.doubter != NONE:
            return False
        hinted = self.index.graph.statuses[entry.status]
        return hinted != record["status"] or entry.holder != holder_field(holder_of(record))

    def task_of(self, definition: Definition, stored: Record, blocked_by: list[str], *, expired: bool) -> AnyTask:
        """A task as callers see it. It shares nothing with its arguments."""
        record = self.rules.expired(stored) if expired else stored
        return Task(
            id=definition["id"],
            description=definition.get("description", ""),
            priority=definition.get("priority", 0),
            depends_on=list(definition["dependsOn"]),
            blocked_by=blocked_by,
            input=self._dressed("TaskInput", definition.get("input")),
            status=record["status"],
            ready=self.rules.kind_of(record) == "ready" and not blocked_by,
            assignee=record["assignee"],
            invocation_id=record["invocation"],
            held=record["returnsTo"] is not None,
            expired=expired,
            last_assignee=record["lastAssignee"],
            reason=record["reason"],
            attempts=record["attempts"],
            progress=record["progress"],
            note=record["note"],
            result=self._dressed("TaskResult", record["result"]),
            error=record["error"],
            added_by=definition.get("agent"),
            added_at=definition.get("time"),
            updated_at=record["updatedAt"],
        )

    def _dressed(self, schema: str, value: object) -> Any:
        return None if value is None else self._dress(schema, deepcopy(value))
