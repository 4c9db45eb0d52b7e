import re
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

from .content_hash import content_hash
from .handoffs_results import HandoffStatus, Plain
from .record_follower import NewRecords, RecordFollower
from .record_lines import RecordFile
from .store import Store

_FIRST_LOOK_BYTES = 16 * 1024
_AFTER: dict[str, HandoffStatus] = {"complete": "completed", "release": "waiting", "abandon": "abandoned"}


@dataclass(eq=False)
class Posted:
    id: str
    # A receiver lets go of it once the handoff has ended.
    packet: Plain | None
    status: HandoffStatus = "waiting"
    deliveries: int = 0
    holder: str | None = None
    reason: str | None = None
    # The invocation that ended each delivery.
    ended_by: list[str] = field(default_factory=list)


def inbox_name(agent: str) -> str:
    """An agent's name may be no file name, or differ from another only in case."""
    plain = re.sub("[^A-Za-z0-9_-]+", "_", agent).lower()
    return agent if plain == agent else f"{plain}~{content_hash(agent.encode())[:8]}"


class Inbox:
    """The fold of one receiver's file. Unless it is whole, it begins at the oldest handoff that has not ended."""

    def __init__(self, store: Store, file: RecordFile, *, is_whole: bool) -> None:
        self._follower = RecordFollower(store, file)
        self._is_whole = is_whole
        self._has_begun = is_whole
        self._forget()

    def _forget(self) -> None:
        self.all: dict[str, Posted] = {}
        # By the invocation that holds them.
        self.held: dict[str, dict[str, Posted]] = {}
        # A plain dict would step over every deleted key to find its first.
        self._open: OrderedDict[str, Posted] = OrderedDict()
        self._untaken: OrderedDict[str, Posted] = OrderedDict()
        self._returned: OrderedDict[str, Posted] = OrderedDict()
        self._newest: str | None = None

    def first_waiting(self) -> Posted | None:
        """One that has come back goes first."""
        return next(iter((self._returned or self._untaken).values()), None)

    @property
    def resume(self) -> str | None:
        """Where a later reader may begin."""
        return next(iter(self._open), self._newest)

    def catch_up(self) -> None:
        reset, records = self._follower.next() if self._has_begun else self._unended()
        self._has_begun = True
        if reset:
            self._forget()
        for operation in records:
            self._apply(operation)

    def _unended(self) -> NewRecords:
        """Looks further and further back, until it has the handoff at which the last receiver said to resume."""
        size = _FIRST_LOOK_BYTES
        while True:
            records, is_all = self._follower.last(size)
            resume = next((each["resume"] for each in reversed(records) if "resume" in each), None)
            if is_all or any(each["op"] == "send" and each["id"] == resume for each in records):
                return NewRecords(reset=False, records=records)
            size *= 4

    def _apply(self, operation: dict[str, Any]) -> None:
        op, key, delivery = operation["op"], operation["id"], operation.get("delivery")
        posted = self.all.get(key)
        if posted is None:
            if op == "send":
                self.all[key] = self._open[key] = self._untaken[key] = Posted(key, operation["packet"])
                self._newest = key
        elif op == "take" and posted.status == "waiting" and delivery == posted.deliveries + 1:
            self._untaken.pop(key, None)
            self._returned.pop(key, None)
            posted.status, posted.holder = "taken", operation["invocation"]
            posted.deliveries += 1
            self.held.setdefault(operation["invocation"], {})[key] = posted
        elif op in _AFTER and posted.status == "taken" and delivery == posted.deliveries:
            self._end_delivery(posted, operation)

    def _end_delivery(self, posted: Posted, operation: dict[str, Any]) -> None:
        holder = posted.holder or ""
        del self.held[holder][posted.id]
        if not self.held[holder]:
            del self.held[holder]
        posted.ended_by.append(operation["invocation"])
        posted.status = _AFTER[operation["op"]]
        if posted.status != "completed":
            posted.holder, posted.reason = None, operation.get("reason")
        if posted.status == "waiting":
            self._returned[posted.id] = posted
            return
        del self._open[posted.id]
        if not self._is_whole:
            posted.packet = None
