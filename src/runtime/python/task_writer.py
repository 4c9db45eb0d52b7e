import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from pydantic import BaseModel

from .errors import UsageError, WaitTimeoutError
from .event import timestamp
from .json_value import shown
from .layer import LayerContext
from .limits import MAX_JSON_BYTES, MAX_LINE_BYTES, MAX_RECORDS_BYTES, limit_text
from .note import kept_note
from .record_piece import RecordPiece
from .schema_validator import Validator, valid_copy
from .steps import Steps
from .store import Announcement
from .task_board import AnyTask, TaskBoard
from .task_id import require_task_id, task_key
from .task_index import Definition
from .task_list import TaskList
from .task_mover import TaskMover, Telling, movement
from .task_reader import TaskReader
from .task_rules import CATALOGUE_PIECE, TASKS_FORMAT, Record, holder_of
from .tasks_errors import DependencyCycleError, NotAssigneeError, UnknownTaskError

# In seconds.
_CLAIM_POLL = 0.02
_POSITIONAL = ("id", "description", "dependsOn")


class TaskValidators(NamedTuple):
    new_task: Validator
    report: Validator
    input: Validator
    result: Validator


class TaskWriter(TaskReader):
    """The logic of `me.tasks`, which its blocking and asyncio faces share."""

    def __init__(
        self, board: TaskBoard, every_task: TaskList, context: LayerContext, validators: TaskValidators
    ) -> None:
        super().__init__(board, every_task, context)
        self._mover = TaskMover(board, context)
        self._rules = board.rules
        self._index = board.index
        self._validators = validators

    def add(self, arguments: tuple[object, ...], keywords: Mapping[str, object]) -> bool:
        self.address.require_right("write")
        given = _new_task(arguments, keywords)
        task = valid_copy("a new task", given, self._validators.new_task, MAX_LINE_BYTES)
        depends_on = [require_task_id(each) for each in dict.fromkeys(task.get("dependsOn", ()))]
        id, description, priority = require_task_id(task["id"]), task.get("description", ""), task.get("priority", 0)
        valid_copy(f"the input of task {shown(id)}", task.get("input"), self._validators.input, MAX_LINE_BYTES)
        self._mover.refresh()
        if self._index.entry(task_key(id)):
            return False
        shared = {"priority": priority, "dependsOn": depends_on}
        nonce = self._define({"id": id, "description": description, **shared, "input": task.get("input")})
        if not (winner := self._index.definition(task_key(id))):
            self._require_no_cycle(id, depends_on)
        if not winner or winner.get("nonce") != nonce:
            return False
        added = {"task": id, "from": None, "to": self._rules.initial, "description": kept_note(description), **shared}
        self.context.invocation.log_change(self.board.catalogue_path, "task_added", added)
        return True

    def add_dependency(self, id: str, depends_on: str) -> bool:
        self.address.require_right("write")
        if require_task_id(depends_on) in self._definition_of(id)["dependsOn"]:
            return False
        record = self.board.record(id)
        if self._rules.kind_of(record) == "done":
            raise self._rules.refusal(record, None, "wait for another task")
        if holder_of(record) is not None and not self._mover.has_lapsed(record):
            self._require_assignee(record)
        self._define({"id": id, "amends": True, "dependsOn": [depends_on]})
        if depends_on not in self._definition_of(id)["dependsOn"]:
            self._require_no_cycle(id, [depends_on])
        return True

    def claim(self, id: str | None, status: str | None) -> Steps[AnyTask | None]:
        self.address.require_right("write")
        statuses = self._claimable(status)
        if id is None:
            return (yield from self._mover.claim_next(statuses))
        self._mover.refresh()
        if not (definition := self._index.definition(task_key(require_task_id(id)))):
            return None
        if self._mover.has_lapsed(self.board.record(id)):
            yield from self._mover.expire(id)
        return (yield from self._mover.claim(definition, statuses))

    def wait_to_claim(
        self, id: str | None, status: str | None, timeout_ms: float | None, *, until_idle: bool
    ) -> Steps[AnyTask | None]:
        if timeout_ms is not None and not timeout_ms >= 0:
            raise UsageError(f"timeout_ms must be 0 or more, but is {timeout_ms}.")
        deadline = math.inf if timeout_ms is None else time.monotonic() + timeout_ms / 1000
        may_have_changed = None
        while True:
            task = yield from self.claim(id, status)
            if task or (until_idle and self._mover.is_idle(self._claimable(status), id)):
                return task
            may_have_changed = may_have_changed or self.poll()
            while True:
                if (left := deadline - time.monotonic()) <= 0:
                    raise WaitTimeoutError(f"Waited {shown(timeout_ms)} ms for a task to claim. None came free.")
                yield min(_CLAIM_POLL, left)
                if may_have_changed():
                    break

    def progress(self, id: str, progress: float | None, note: str | None) -> Steps[AnyTask]:
        given = {name: value for name, value in (("progress", progress), ("note", note)) if value is not None}
        report = valid_copy("a report of progress", given, self._validators.report, MAX_JSON_BYTES)
        noted = {} if note is None else {"note": kept_note(note)}

        def decide(record: Record) -> Record:
            if holder_of(record) is None:
                raise self._rules.refusal(record, None, "report progress")
            return {**record, **report, **noted}

        def tell(_before: Record, after: Record) -> Announcement:
            return Announcement("task_progressed", {"task": id, "progress": after["progress"], **noted})

        return self._change_own(id, decide, tell)

    def complete(self, id: str, result: object) -> Steps[AnyTask]:
        rules, with_result = self._rules, self._handing_in(id, result)

        def decide(record: Record) -> Record:
            return with_result(
                rules.moved(record, rules.next_of_kind(record, "done", "be completed"), "completed", None)
            )

        return self._change_own(id, decide)

    def fail(self, id: str, cause: object, *, retry: bool) -> Steps[AnyTask]:
        rules = self._rules
        error = kept_note(cause if cause is None or isinstance(cause, str) else str(cause) or type(cause).__name__)

        def decide(record: Record) -> Record:
            if retry and holder_of(record) is not None:
                return rules.given_up(record, "failed", error)
            status = rules.next_of_kind(record, "failed", "fail")
            return rules.moved(record, status, "failed", record["note"]) | {"error": error}

        return self._change_own(id, decide)

    def release(self, id: str, note: str | None) -> Steps[AnyTask]:
        rules, note = self._rules, kept_note(note)

        def decide(record: Record) -> Record:
            if holder_of(record) is not None:
                return rules.returned(record, "released", note)
            if rules.kind_of(record) != "review":
                raise rules.refusal(record, None, "be released")
            return rules.moved(record, rules.next_of_kind(record, "ready", "be released"), "released", note)

        return self._change_own(id, decide)

    def set_status(self, id: str, status: str, note: str | None, result: object) -> Steps[AnyTask]:
        rules, note, with_result = self._rules, kept_note(note), self._handing_in(id, result)

        def decide(record: Record) -> Record:
            if status == record["status"] and rules.kind_of(record) in ("active", "review"):
                return with_result(record | {"reason": "set", "note": record["note"] if note is None else note})
            rules.require_legal(record, status)
            return with_result(rules.moved(record, status, "set", note))

        return self._change_own(id, decide)

    def retry(self, id: str, note: str | None) -> Steps[AnyTask]:
        rules, note = self._rules, kept_note(note)

        def decide(record: Record) -> Record:
            if rules.kind_of(record) != "failed":
                raise rules.refusal(record, None, "be retried, for it has not failed")
            status = rules.next_of_kind(record, "ready", "be retried")
            return rules.moved(record, status, "retried", note) | {"attempts": 0}

        return self._change(id, decide, movement)

    def _change_own(self, id: str, decide: Callable[[Record], Record], tell: Telling = movement) -> Steps[AnyTask]:
        return self._change(id, lambda record: decide(self._require_assignee(record)), tell)

    def _change(self, id: str, decide: Callable[[Record], Record], tell: Telling) -> Steps[AnyTask]:
        self.address.require_right("write")
        definition = self._definition_of(id)
        blocked_by = self.board.blockers_of(definition)
        # The caller saw it as returned, so that is what its change applies to.
        if self._mover.has_lapsed(self.board.record(id)):
            yield from self._mover.expire(id)
        record = yield from self._mover.change(id, decide, tell)
        return self.board.task_of(definition, cast(Record, record), blocked_by, expired=False)

    def _require_assignee(self, record: Record) -> Record:
        invocation, assignee = self.context.invocation, record["assignee"]
        if record["invocation"] == invocation.id:
            return record
        other = f"another invocation of {assignee}" if assignee == invocation.author.agent else assignee
        raise NotAssigneeError(
            f"Task {shown(record['id'])} is {record['status']}, with {other or 'no assignee'}. "
            "Only the invocation that claimed a task may change it, and only until it or its lease ends."
            + (
                " This one came back when its invocation ended: claim it again."
                if record["reason"] == "abandoned"
                else ""
            )
        )

    def _handing_in(self, id: str, result: object) -> Callable[[Record], Record]:
        """Puts a result in a record. A task that is done must have one that fits."""
        subject = f"the result of task {shown(require_task_id(id))}"
        copy = None if result is None else valid_copy(subject, result, self._validators.result, MAX_JSON_BYTES)

        def with_result(record: Record) -> Record:
            kept = record["result"] if copy is None else copy
            if kept is None and self._rules.kind_of(record) == "done":
                valid_copy(subject, None, self._validators.result, MAX_JSON_BYTES)
            return record | {"result": kept}

        return with_result

    def _claimable(self, status: str | None) -> list[str]:
        if status is None:
            return self._rules.of_kind("ready")
        if status in (claimable := self._rules.of_kind("ready", "review")):
            return [status]
        raise UsageError(f"A task cannot be claimed from {shown(status)}, only from: {', '.join(claimable)}.")

    def _definition_of(self, id: str) -> Definition:
        self._mover.refresh()
        if not (definition := self._index.definition(task_key(require_task_id(id)))):
            raise UnknownTaskError(id)
        return definition

    def _define(self, line: dict[str, Any]) -> str:
        """Appends a line to the catalogue, and gives its nonce. A racing line may have come first and made it void."""
        self._require_no_cycle(line["id"], line["dependsOn"])
        if self._index.position.catalogue.offset > MAX_RECORDS_BYTES - 16 * MAX_LINE_BYTES:
            raise UsageError(
                f"The board is full: its catalogue is near the limit of {limit_text(MAX_RECORDS_BYTES)}. "
                "Give tasks paths, not bodies."
            )
        agent, nonce = self.context.invocation.author.agent, os.urandom(6).hex()
        record = {"format": TASKS_FORMAT, **line, "agent": agent, "time": timestamp(), "nonce": nonce}
        RecordPiece(self.context.address(CATALOGUE_PIECE)).append(record)
        self._mover.refresh()
        return nonce

    def _require_no_cycle(self, id: str, depends_on: Sequence[str]) -> None:
        with self._index.lock:
            through = self._index.graph.cycle_through(task_key(id), [task_key(each) for each in depends_on])
        if through is not None:
            raise DependencyCycleError(
                [id, *((self._index.definition(key) or {"id": key})["id"] for key in through), id]
            )


def _new_task(arguments: tuple[object, ...], keywords: Mapping[str, object]) -> object:
    """From a dict or from arguments, with the keys that the catalogue has."""
    if len(arguments) > len(_POSITIONAL):
        raise UsageError("After id, description and depends_on, add takes keywords: priority=..., input=...")
    first = arguments[0] if len(arguments) == 1 else None
    if isinstance(first, BaseModel):
        return first
    fields = [
        *(first.items() if isinstance(first, Mapping) else zip(_POSITIONAL, arguments, strict=False)),
        *keywords.items(),
    ]
    return {"dependsOn" if name == "depends_on" else name: value for name, value in fields if value is not None}
