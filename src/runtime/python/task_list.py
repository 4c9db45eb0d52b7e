from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from .errors import FleetError, UsageError
from .json_value import shown
from .task_board import AnyTask, TaskBoard
from .task_index import Definition
from .task_rules import Record, TaskRules, holder_of

# From this many definitions up, reading the whole catalogue is quicker than reading each.
_MANY = 64

Fits: TypeAlias = Callable[[AnyTask], bool]


@dataclass
class _Row:
    definition: Definition
    # None while its file cannot be read.
    record: Record | None = None


class TaskList:
    """Every task of a board, by its own file. The hints only say which files to read again. A board has one."""

    def __init__(self, board: TaskBoard) -> None:
        # Rises whenever `select` may give something else.
        self.version = 0
        self._board = board
        # In the order of the catalogue.
        self._rows: dict[str, _Row] = {}
        self._problems: dict[str, FleetError] = {}
        self._lapsed: set[str] = set()

    def refresh(self, *, every_file: bool) -> None:
        """A file that was changed by hand leaves no hint, so only `every_file` sees that."""
        index = self._board.index
        with index.lock:
            index.refresh()
            graph = index.graph
            if index.touched is None:
                self._rows, self._problems = {}, {}
                self.version += 1
            redefined = graph.all_keys() if index.touched is None else list(index.touched)
            self._define(redefined)
            index.touched = set()

            in_doubt = (key for invocation in graph.invocations("u") for key in graph.keys_of("u", invocation))
            for key in self._rows if every_file else {*redefined, *in_doubt, *self._problems}:
                self._reread(key)

            holders = {holder_of(row.record) for row in self._rows.values() if row.record}
            lapsed = {holder for holder in holders if holder and not self._board.is_alive(holder)}
            self.version += lapsed != self._lapsed
            self._lapsed = lapsed

    def misled(self) -> list[str]:
        """The tasks of which the index believes something else than their files said."""
        with self._board.index.lock:
            return [key for key, row in self._rows.items() if row.record and self._board.is_misled(key, row.record)]

    def require_sound(self) -> None:
        for problem in list(self._problems.values()):
            raise problem.with_traceback(None)

    def select(self, fits: Fits) -> list[AnyTask]:
        """Tasks whose files cannot be read are left out."""
        board = self._board
        with board.index.lock:
            rows = [(row.definition, row.record) for row in self._rows.values() if row.record]
            lapsed = self._lapsed
        done = {definition["id"] for definition, record in rows if board.rules.kind_of(record) == "done"}

        def task_of(definition: Definition, record: Record) -> AnyTask:
            blocked_by = [id for id in definition["dependsOn"] if id not in done]
            return board.task_of(definition, record, blocked_by, expired=holder_of(record) in lapsed)

        return [task for row in rows if fits(task := task_of(*row))]

    def _define(self, keys: Sequence[str]) -> None:
        board = self._board
        whole = board.store.read_part(board.catalogue_path, 0) if len(keys) >= _MANY else None
        for _offset, key in sorted((entry.offset, key) for key in keys if (entry := board.index.entry(key))):
            if definition := board.index.definition(key, whole):
                self._rows[key] = _Row(definition)

    def _reread(self, key: str) -> None:
        row = self._rows[key]
        before = (row.record, str(self._problems.pop(key, None)))
        try:
            row.record = self._board.record(row.definition["id"])
        except FleetError as error:
            row.record, self._problems[key] = None, error
        self.version += before != (row.record, str(self._problems.get(key)))


def task_filter(
    rules: TaskRules,
    status: str | Collection[str] | None,
    assignee: str | None,
    ready: bool | None,
    ids: Collection[str] | None,
) -> Fits:
    statuses = [status] if isinstance(status, str) else status
    for name in statuses or ():
        if name not in rules.kinds:
            raise UsageError(f"There is no status {shown(name)}. There are: {', '.join(rules.kinds)}.")
    wanted = None if ids is None else {ids} if isinstance(ids, str) else set(ids)
    return lambda task: (
        (statuses is None or task.status in statuses)
        and (wanted is None or task.id in wanted)
        and assignee in (None, task.assignee)
        and ready in (None, task.ready)
    )


def count_tasks(rules: TaskRules, tasks: Sequence[AnyTask]) -> dict[str, Any]:
    found = Counter(task.status for task in tasks)
    counts = {name: found[name] for name in rules.kinds}
    ready = sum(task.ready for task in tasks)
    blocked = sum(counts[name] for name in rules.of_kind("ready")) - ready
    parts = ", ".join(f"{number} {name}" for name, number in counts.items() if number)
    waiting = f"; {ready} ready, {blocked} blocked" if blocked else ""
    text = f"Tasks: {parts or 'none'}{waiting}"
    return {"text": text, "total": len(tasks), "ready": ready, "blocked": blocked, "counts": counts}
