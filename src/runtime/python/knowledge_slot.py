from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from .json_value import ABSENT, canonical
from .knowledge_results import Candidate, Conflict, Fact, FactStatus

# One line of the file.
Operation: TypeAlias = dict[str, Any]
# What the manifest says of a predicate. Empty for one that the spec does not declare.
Rules: TypeAlias = dict[str, Any]
Ending: TypeAlias = Literal["superseded", "overruled", "retracted"]

_UNDECIDED = object()


@dataclass(eq=False, slots=True)
class Entry:
    """An operation in its place. Those that state a value are facts."""

    operation: Operation
    slot: "Slot"
    order: int
    # Its object's canonical form.
    value: object
    is_fact: bool = False
    applied: bool = True
    ended: Ending | None = None

    @property
    def status(self) -> FactStatus:
        return self.ended or self.slot.status_of(self)

    @property
    def is_active(self) -> bool:
        return self.status in ("accepted", "disputed")

    @property
    def claim(self) -> object:
        """Who said what, on which evidence. To say it again is to bring nothing new."""
        return self.operation["agent"], self.operation.get("source"), self.value

    def fact(self) -> Fact:
        said = self.operation
        return Fact(
            id=said["id"],
            subject=said["subject"],
            predicate=said["predicate"],
            object=deepcopy(said["object"]),
            agent=said["agent"],
            run=said.get("run"),
            time=said["time"],
            source=said.get("source"),
            confidence=said.get("confidence", 1),
            status=self.status,
        )


class Slot:
    """All that was said of one predicate of one subject. No operation bears on any other slot."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._settle = rules.get("settle")
        # The facts that have not ended, by value and then by voter.
        self._values: dict[object, dict[str, Entry]] = {}
        # For a majority, each voter's one fact.
        self._ballots: dict[str, Entry] = {}
        # For the last write, the facts in order, so that a retraction brings the one before back.
        self._stack: list[Entry] = []
        self._settled_value: object = ABSENT
        self._overruled: set[object] = set()
        self._settled_through = -1
        self._verdict: object = _UNDECIDED

    @property
    def is_open(self) -> bool:
        return self._settle is not None and len(self._values) > 1 and self._winner() is ABSENT

    @property
    def has_value(self) -> bool:
        return bool(self._values)

    def apply(self, operation: Operation, order: int, target: Entry | None) -> Entry:
        """`target` is the fact that a retraction or a settlement names."""
        op = operation["op"]
        entry = Entry(operation, self, order, ABSENT if op == "retract" else canonical(operation["object"]))
        self._verdict = _UNDECIDED
        if op == "assert":
            self._add(entry)
        elif target is None or target.slot is not self or not target.is_fact:
            entry.applied = False
        elif op == "settle":
            self._settle_through(entry, target.order)
        elif target.ended:
            entry.applied = False
        else:
            self._end(target, "retracted")
        return entry

    def status_of(self, entry: Entry) -> FactStatus:
        """Of a fact that has not ended."""
        if self._settle is None or len(self._values) == 1:
            return "accepted"
        winner = self._winner()
        if winner is ABSENT:
            return "disputed"
        if winner == entry.value:
            return "accepted"
        return "outvoted" if self._settle == "majority" else "superseded"

    def has_settled(self, entry: Entry) -> bool:
        return entry.order <= self._settled_through

    def conflict(self) -> Conflict | None:
        if not self.is_open:
            return None
        entries = self._standing()
        sides: dict[object, list[Fact]] = {}
        for entry in entries:
            sides.setdefault(entry.value, []).append(entry.fact())
        candidates = [Candidate(facts[0].object, len(facts), facts) for facts in sides.values()]
        newest, rules = entries[-1].operation, self._rules
        place = newest["id"], newest["subject"], newest["predicate"]
        return Conflict(*place, rules["settle"], rules.get("arbiter"), candidates)

    def _standing(self) -> list[Entry]:
        entries = (entry for voters in self._values.values() for entry in voters.values())
        return sorted(entries, key=lambda entry: entry.order)

    def _add(self, entry: Entry) -> None:
        entry.is_fact = True
        if self._overruled and entry.claim in self._overruled:
            entry.ended = "overruled"
            return
        voter = self._voter_of(entry)
        voters = self._values.setdefault(entry.value, {})
        earlier = self._ballots.get(voter) or voters.get(voter)
        voters[voter] = entry
        if earlier and not earlier.ended:
            self._end(earlier, "superseded")
        if self._settle == "majority":
            self._ballots[voter] = entry
        elif self._settle == "last-write":
            self._stack.append(entry)

    def _settle_through(self, entry: Entry, through: int) -> None:
        entry.applied = through > self._settled_through
        if not entry.applied:
            return
        self._settled_through = through
        overruled = self._overruled if self._settled_value == entry.value else set()
        for seen in self._standing():
            if seen.order <= through and seen.value != entry.value:
                overruled.add(seen.claim)
                self._end(seen, "overruled")
        self._settled_value, self._overruled = entry.value, overruled
        if entry.value not in self._values:
            self._add(entry)

    def _end(self, entry: Entry, how: Ending) -> None:
        entry.ended = how
        voter, voters = self._voter_of(entry), self._values[entry.value]
        if voters.get(voter) is entry:
            del voters[voter]
        if not voters:
            del self._values[entry.value]
            if self._settled_value == entry.value:
                self._settled_value, self._overruled = ABSENT, set()

    def _winner(self) -> object:
        """`ABSENT` if no value wins."""
        if self._verdict is _UNDECIDED:
            self._verdict = self._decide()
        return self._verdict

    def _decide(self) -> object:
        if self._settle == "last-write":
            while self._stack[-1].ended:
                self._stack.pop()
            return self._stack[-1].value
        # Votes do not overturn what an arbiter or a person has decided.
        if self._settle != "majority" or self._settled_value is not ABSENT:
            return ABSENT
        most = max(map(len, self._values.values()))
        leaders = [value for value, voters in self._values.items() if len(voters) == most]
        return leaders[0] if len(leaders) == 1 else ABSENT

    def _voter_of(self, entry: Entry) -> str:
        return str(entry.operation.get(self._rules.get("voters", "agent"), entry.operation["agent"]))
