from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TypeAlias, TypeVar

from .errors import CorruptStateError, FleetError
from .event import timestamp
from .file_calls import worked
from .layer import LayerContext
from .layer_commit import JsonEdit, commit_json
from .steps import Steps
from .store import Announcement
from .task_board import AnyTask, TaskBoard
from .task_graph import NONE
from .task_hints import answer_doubt, doubt_tasks, hints_path
from .task_id import task_key
from .task_index import Definition
from .task_rules import TASKS_FORMAT, TASKS_PIECE, Record, holder_of

T = TypeVar("T")
# What a task becomes; None to leave it. It runs inside the task's lock, and may run again.
Decision: TypeAlias = Callable[[Record], Record | None]
Telling: TypeAlias = Callable[[Record, Record], Announcement]


def movement(before: Record, after: Record) -> Announcement:
    reason = after["reason"]
    is_setback = reason in ("failed", "expired", "abandoned")
    note = after["error"] if is_setback else None if reason == "claimed" else after["note"]
    payload = {"task": after["id"], "from": before["status"], "to": after["status"], "reason": reason}
    payload |= {"assignee": after["assignee"] or before["assignee"], "attempt": after["attempts"]}
    return Announcement("task_moved", payload if note is None else payload | {"note": note})


def _time_after(last: str | None) -> str:
    """No two changes in a row have one time, so a caller can tell by it that a task has changed."""
    if (now := timestamp()) != last:
        return now
    later = datetime.fromisoformat(now.removesuffix("Z")) + timedelta(milliseconds=1)
    return f"{later.isoformat(timespec='milliseconds')}Z"


class TaskMover:
    """One invocation's changes to the tasks' files, each with the hints that keep the index true."""

    def __init__(self, board: TaskBoard, context: LayerContext) -> None:
        self._board = board
        self._index = board.index
        self._context = context
        self._me = context.invocation.id
        self._agent = context.invocation.author.agent
        self._has_claimed = False

    def refresh(self) -> None:
        """Brings the index up to date, as only a writer may: it starts the hints and saves the table."""
        index, store = self._index, self._board.store
        with index.lock:
            index.refresh()
            if not index.position.whole:
                doubt_tasks(store, index.folder, self._board.stored_keys())
                store.append(hints_path(index.folder), b'{"whole":true}')
                index.refresh()
            index.save_if_due()

    def change(self, id: str, decide: Decision, tell: Telling = movement) -> Steps[Record | None]:
        """The task's record afterwards, if it changed."""
        board, folder, key = self._board, self._index.folder, task_key(id)
        entry = self._index.entry(key)
        # It is taken before the lock: by the time that is held, whoever raised this doubt has committed or never will.
        stamp = seen = entry.stamp if entry else NONE
        record: Record = {}

        def edit(stored: object) -> JsonEdit | None:
            nonlocal record, stamp
            record = before = board.rules.record_of(id, stored)
            stamp = seen
            if (decided := decide(before)) is None:
                return None
            record = decided | {"updatedAt": _time_after(before["updatedAt"])}
            stamp = doubt_tasks(board.store, folder, [key], self._me)
            return JsonEdit(record, tell(before, record))

        yield from commit_json(self._context.address(TASKS_PIECE, key), edit, TASKS_FORMAT)
        if stamp != seen or not entry or entry.doubter != NONE or board.is_misled(key, record):
            # Without its answer the doubt stands, and a later claim looks at the file.
            worked(answer_doubt, board.store, folder, key, record, stamp)
        return None if stamp == seen else record

    def expire(self, id: str) -> Steps[None]:
        """Returns the task to the board if its lease is over."""
        yield from self.change(
            id, lambda record: self._board.rules.expired(record) if self.has_lapsed(record) else None
        )

    def has_lapsed(self, record: Record) -> bool:
        return holder_of(record) != self._me and self._board.has_lapsed(record)

    def claim(self, definition: Definition, statuses: Sequence[str]) -> Steps[AnyTask | None]:
        board = self._board
        blocked_by = board.blockers_of(definition)

        def take(record: Record) -> Record | None:
            is_blocked = blocked_by and board.rules.kind_of(record) == "ready"
            if is_blocked or holder_of(record) is not None or record["status"] not in statuses:
                return None
            return board.rules.claimed(record, self._agent, self._me)

        claimed = yield from self.change(definition["id"], take)
        if claimed is None:
            # The index took these for done. Their files may have been changed with no hint: by hand, or by a rollback.
            misled = [task_key(id) for id in blocked_by if board.is_misled(task_key(id), board.record(id))]
            doubt_tasks(board.store, self._index.folder, misled)
            return None
        if not self._has_claimed:
            self._has_claimed = True
            self._context.before_end(lambda _ending: self._abandon())
        return board.task_of(definition, claimed, blocked_by, expired=False)

    def claim_next(self, statuses: Sequence[str]) -> Steps[AnyTask | None]:
        """A damaged file holds up no other task. It is reported once there is nothing else to give."""
        index, sought = self._index, self._board.sought
        damage: list[CorruptStateError] = []
        tried: set[object] = set()

        def attempt(key: str) -> object:
            entry = index.entry(key)
            return key, entry and entry.stamp

        def seek_next(*, even_contested: bool) -> str | None:
            def is_passed_over(key: str) -> bool:
                return attempt(key) in tried or (not even_contested and self._board.is_contested(key))

            with index.lock:
                if key := index.graph.first_free(statuses, is_passed_over):
                    tried.add(attempt(key))
                    sought.add(key)
                return key

        # A task that another is at will most likely be theirs, so it is waited for only when there is nothing else.
        for is_last_resort in (False, True):
            yield from self._tidy(damage, all_doubts=is_last_resort)
            while key := seek_next(even_contested=is_last_resort):
                try:
                    if task := (yield from self._despite(damage, key, lambda found: self.claim(found, statuses))):
                        return task
                finally:
                    sought.discard(key)
                self.refresh()
        if damage:
            raise damage[0]
        return None

    def is_idle(self, statuses: Sequence[str], id: str | None) -> bool:
        """Whether no such task is free, and no other invocation holds or is changing any."""
        with self._index.lock:
            self.refresh()
            graph = self._index.graph
            is_busy = any(holder != self._me for holder in graph.invocations("h")) or graph.invocations("u")
            return not is_busy and not graph.first_free(statuses, lambda key: id is not None and key != task_key(id))

    def _abandon(self) -> Steps[None]:
        error = f"{self._agent} ended before it had finished."

        def give_up(record: Record) -> Record | None:
            return self._board.rules.given_up(record, "abandoned", error) if holder_of(record) == self._me else None

        # If this fails, the tasks come back as those of a dead agent do.
        with suppress(OSError, FleetError):
            with self._index.lock:
                self.refresh()
                keys = self._index.graph.keys_of("h", self._me)
            for key in keys:
                yield from self._despite([], key, lambda found: self.change(found["id"], give_up))

    def _tidy(self, damage: list[CorruptStateError], *, all_doubts: bool) -> Steps[None]:
        """Answers the doubts of the dead, or all doubts, and returns the tasks of the dead to the board."""

        def is_dead(invocation: str) -> bool:
            return invocation != self._me and not self._board.is_alive(invocation)

        with self._index.lock:
            self.refresh()
            graph = self._index.graph
            doubters = [each for each in graph.invocations("u") if all_doubts or is_dead(each)]
            keys = [key for each in doubters for key in graph.keys_of("u", each)]
            keys += [key for each in filter(is_dead, graph.invocations("h")) for key in graph.keys_of("h", each)]
        for key in keys:
            yield from self._despite(damage, key, lambda found: self.expire(found["id"]))
        if keys:
            self.refresh()

    def _despite(
        self, damage: list[CorruptStateError], key: str, work: Callable[[Definition], Steps[T]]
    ) -> Steps[T | None]:
        try:
            definition = self._index.definition(key)
            return (yield from work(definition)) if definition else None
        except CorruptStateError as error:
            damage.append(error)
            return None
