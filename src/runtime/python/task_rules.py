import math
from collections.abc import Mapping
from typing import Any, TypeAlias

from .illegal_move import IllegalMoveError
from .json_value import ABSENT, shown
from .task import MoveReason

TASKS_PIECE = "@tasks"
CATALOGUE_PIECE = "@tasks/catalogue"
TASKS_FORMAT = 1

# The content of a task's file. docs/formats/sections.md lists its keys.
Record: TypeAlias = dict[str, Any]

_UNASSIGNED = {"assignee": None, "invocation": None, "returnsTo": None}


def holder_of(record: Record) -> str | None:
    """The invocation that has the task under a lease. A file that names none has lost its holder."""
    return None if record["returnsTo"] is None else record["invocation"] or "-"


class TaskRules:
    """What each move does to a task. It knows nothing of files, or of who is asking."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.initial: str = settings["initial"]
        self.lease_ms: float = settings["leaseMs"]
        # In the spec's order.
        self.kinds: dict[str, str] = {status["name"]: status["kind"] for status in settings["statuses"]}
        self._next: dict[str, list[str]] = {status["name"]: status["next"] for status in settings["statuses"]}
        self._max_attempts: float = settings.get("maxAttempts", math.inf)

    def record_of(self, id: str, stored: Any) -> Record:
        """`stored` is `ABSENT` for a task that has never moved. A file that was edited by hand may lack keys."""
        record: Record = {
            "format": TASKS_FORMAT,
            "id": id,
            "status": self.initial,
            "reason": None,
            **_UNASSIGNED,
            "lastAssignee": None,
            "attempts": 0,
            **dict.fromkeys(("progress", "note", "result", "error", "updatedAt")),
            **({} if stored is ABSENT else stored),
        }
        kind = self.kind_of(record)
        if kind == "active":
            return record | {"returnsTo": record["returnsTo"] or self.initial}
        return record if kind == "review" else record | (_UNASSIGNED if kind == "ready" else {"returnsTo": None})

    def kind_of(self, record: Record) -> str:
        return self.kinds[record["status"]]

    def of_kind(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def next_of_kind(self, record: Record, kind: str, verb: str) -> str:
        """The first status of a kind that the task may move to. `verb` is for the refusal: "be completed"."""
        for status in self._next[record["status"]]:
            if self.kinds[status] == kind:
                return status
        raise self.refusal(record, None, verb)

    def require_legal(self, record: Record, to: str) -> None:
        if to not in self._next[record["status"]]:
            raise self.refusal(record, to, f"move to {to}")

    def refusal(self, record: Record, to: str | None, verb: str) -> IllegalMoveError:
        status = record["status"]
        refusal = f"Task {shown(record['id'])} is {status}, and cannot {verb}."
        return IllegalMoveError(refusal, status, to, self._next[status])

    def claimed(self, record: Record, assignee: str, invocation: str) -> Record:
        taken = {"reason": "claimed", "assignee": assignee, "invocation": invocation, "returnsTo": record["status"]}
        if self.kind_of(record) != "review":
            taken |= {"status": self.next_of_kind(record, "active", "be claimed"), "attempts": record["attempts"] + 1}
        return record | taken

    def moved(self, record: Record, status: str, reason: MoveReason, note: str | None) -> Record:
        kind = self.kinds[status]
        if kind == "ready":
            return self.returned(record | {"returnsTo": status}, reason, note)
        returns_to = record["returnsTo"] if self.kind_of(record) == "active" else self.initial
        moved = {
            "status": status,
            "reason": reason,
            "note": note,
            "returnsTo": returns_to if kind == "active" else None,
        }
        return record | moved | ({"error": None} if kind == "done" else {})

    def returned(self, record: Record, reason: MoveReason, note: str | None) -> Record:
        """Back to where it was claimed from, whatever moves the spec lists. Only a review keeps what was handed in."""
        status = record["returnsTo"] or self.initial
        work = {"progress": None, "result": None} if self.kinds[status] == "ready" else {}
        last = record["assignee"] or record["lastAssignee"]
        return {**record, "status": status, "reason": reason, "note": note, **_UNASSIGNED, "lastAssignee": last, **work}

    def given_up(self, record: Record, reason: MoveReason, error: str | None) -> Record:
        """After an attempt that came to nothing: back to the board, or failed if it was the last."""
        failed = self.of_kind("failed")
        if failed and record["attempts"] >= self._max_attempts and self.kind_of(record) == "active":
            return self.moved(record, failed[0], reason, record["note"]) | {"invocation": None, "error": error}
        return self.returned(record, reason, record["note"]) | {"error": error}

    def expired(self, record: Record) -> Record:
        error = f"{record['assignee'] or 'Its assignee'} stopped before it had finished."
        return self.given_up(record, "expired", error)
