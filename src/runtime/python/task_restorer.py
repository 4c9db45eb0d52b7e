import posixpath
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .restorer import ROLLBACK_NOTE, Restorer
from .store import Announcement, Store
from .task_board import AnyTask
from .task_hints import doubt_tasks
from .task_id import task_key
from .task_rules import TASKS_PIECE, TaskRules, holder_of


class TaskRestorer(Restorer):
    piece = TASKS_PIECE

    def __init__(self, rules: TaskRules, store: Store, tasks_of: Callable[[str], Sequence[AnyTask]]) -> None:
        self._rules = rules
        self._store = store
        self._tasks_of = tasks_of

    def restored(self, then: Any, now: Any) -> Any:
        record = self._rules.record_of(_member(then, "id") or _member(now, "id") or "", then)
        if holder_of(record) is None:
            return record
        # Whoever held it then has gone on since, so that attempt will never end.
        attempts = max(0, record["attempts"] - 1) if self._rules.kind_of(record) == "active" else record["attempts"]
        return self._rules.returned(record, "released", ROLLBACK_NOTE) | {"attempts": attempts}

    def announcement(self, now: Any, following: Any) -> Announcement:
        move = {"task": following["id"], "from": _member(now, "status"), "to": following["status"], "reason": "set"}
        rest = {"assignee": following["assignee"], "attempt": following["attempts"], "note": ROLLBACK_NOTE}
        return Announcement("task_moved", move | rest)

    def has_obstacle(self, run: str, values: Mapping[str | None, Any]) -> bool:
        """A task would be under way or done while one that it depends on is not done."""
        tasks = {task.id: task for task in self._tasks_of(run)}

        def kind_of(id: str) -> str | None:
            status = _member(values.get(task_key(id)), "status") or (tasks[id].status if id in tasks else "")
            return self._rules.kinds.get(status)

        return any(
            (task_key(id) in values or task_key(other) in values) and kind_of(other) != "done"
            for id, task in tasks.items()
            if kind_of(id) not in ("ready", "failed")
            for other in task.depends_on
        )

    def before_commit(self, path: str, name: str | None) -> None:
        # The next claim finds the doubt, and waits for this lock to look at the file.
        doubt_tasks(self._store, posixpath.dirname(posixpath.dirname(path)), [name or ""])


def _member(record: Any, key: str) -> Any:
    return record.get(key) if isinstance(record, dict) else None
