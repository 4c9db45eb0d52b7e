import time
from collections.abc import Callable
from typing import Any

from .changes import Wait, Watch
from .json_value import ABSENT
from .layer import LayerContext
from .piece_reader import Stored
from .record_piece import RecordPiece
from .steps import Steps, one_step
from .task_board import AnyTask, TaskBoard
from .task_hints import doubt_tasks, hints_path
from .task_id import require_task_id, task_key
from .task_list import Fits, TaskList
from .task_rules import CATALOGUE_PIECE, TASKS_PIECE
from .value_reader import ValueReader

# A lease ends with no change to any file, so a waiter also looks this often, in seconds.
_LONGEST_PAUSE = 0.25


class TaskReader:
    """The reading half of `me.tasks`."""

    def __init__(self, board: TaskBoard, every_task: TaskList, context: LayerContext) -> None:
        self.board = board
        self.every_task = every_task
        self.context = context
        self.address = context.address(TASKS_PIECE)

    def get(self, id: str) -> Steps[AnyTask | None]:
        self.address.require_right("read")
        board, key = self.board, task_key(require_task_id(id))
        board.index.refresh()
        if not (definition := board.index.definition(key)):
            return None
        # Through the piece, so that the read is logged and a result can be traced to the agent that used it.
        piece = ValueReader(self.context.address(TASKS_PIECE, key))
        if (stored := (yield from piece.load())).value is not ABSENT:
            piece.log_read(stored)
        record = board.record(id)
        self._correct(lambda: [key] if board.is_misled(key, record) else [])
        return board.task_of(definition, record, board.blockers_of(definition), expired=board.has_lapsed(record))

    def select(self, fits: Fits) -> list[AnyTask]:
        self.address.require_right("read")
        self.every_task.refresh(every_file=True)
        self._correct(self.every_task.misled)
        self.every_task.require_sound()
        return self.every_task.select(fits)

    def poll(self) -> Callable[[], bool]:
        """A cheap test for whether the board may have changed since it was last called."""
        board = self.board
        files = [board.store.watch(path) for path in (board.catalogue_path, hints_path(board.index.folder))]
        due = 0.0

        def may_have_changed() -> bool:
            nonlocal due
            changes = [has_changed() for has_changed in files]
            if not any(changes) and time.monotonic() < due:
                return False
            due = time.monotonic() + min(_LONGEST_PAUSE, board.rules.lease_ms / 4000)
            return True

        return may_have_changed

    def _correct(self, misled: Callable[[], list[str]]) -> None:
        """A writer that sees a file which was changed with no hint has the next claim look at it."""
        if self.context.invocation.author.agent in self.address.piece.spec["writers"]:
            doubt_tasks(self.board.store, self.board.index.folder, misled())


class _Listing(RecordPiece):
    """The tasks that fit, as a piece to follow. Its version rises only when they change."""

    def __init__(self, tasks: TaskReader, fits: Fits) -> None:
        tasks.address.require_right("read")
        super().__init__(tasks.context.address(CATALOGUE_PIECE))
        self.subject = "the tasks"
        self._every_task = tasks.every_task
        self._fits = fits
        self._last = Stored(None, 0)
        self._seen: int | None = None

    def load(self) -> Steps[Stored]:
        return one_step(self._now)

    def baseline(self) -> Callable[[Stored], bool]:
        first = self._now().version
        return lambda stored: stored.version != first

    def usable_value(self, stored: Stored, *, allow_partial: bool) -> Any:
        return stored.value

    def log_read(self, stored: Stored) -> None:
        """A list is of many files, and logging a read of each would flood the log."""

    def _now(self) -> Stored:
        self._every_task.refresh(every_file=self._seen is None)
        if (version := self._every_task.version) != self._seen:
            self._every_task.require_sound()
            tasks = self._every_task.select(self._fits)
            # The caller may change the tasks that it is given, so they are compared as they were.
            if (stamp := hash(repr(tasks))) != self._last.stamp:
                self._last = Stored(tasks, self._last.version + 1, stamp=stamp)
            self._seen = version
        return self._last


class TasksWatch(Watch):
    def __init__(self, tasks: TaskReader, fits: Fits) -> None:
        super().__init__(_Listing(tasks, fits), allow_partial=False)
        self._may_have_changed = tasks.poll()


class TasksWait(Wait):
    def __init__(self, tasks: TaskReader, fits: Fits, timeout_ms: float | None) -> None:
        super().__init__(_Listing(tasks, fits), timeout_ms, allow_partial=False)
        self._may_have_changed = tasks.poll()
