import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from .errors import FleetError, OwnershipError, StateValidationError, UsageError, unrecorded
from .event import timestamp
from .folded import Folded, Guarded
from .json_value import ABSENT, shown
from .knowledge_errors import ConflictChangedError
from .knowledge_file import KnowledgeFile
from .knowledge_graph import KnowledgeGraph, Pattern
from .knowledge_input import KnowledgeInput, joined
from .knowledge_results import KNOWLEDGE_FORMAT, Conflict, Fact, Gap, TrailEntry, slot_text
from .knowledge_slot import Entry, Rules
from .piece_reader import Address
from .problem import Problem
from .record_piece import RecordPiece

T = TypeVar("T")

# A longer object stays out of the log.
_MAX_LOGGED_OBJECT = 200
_STATED: Sequence[str] = ("subject", "predicate", "object", "source", "confidence")
_EVENTS = {"assert": "fact_asserted", "retract": "fact_retracted", "settle": "conflict_settled"}


class Shared(NamedTuple):
    """What a handle's invocations have in common."""

    file: Guarded[KnowledgeFile]
    input: KnowledgeInput
    rules: Mapping[str, Rules]
    writers: Sequence[str]


class KnowledgeCore:
    """The calls on knowledge. None of them pauses, so the asyncio face runs each as one step."""

    def __init__(self, address: Address, shared: Shared) -> None:
        self._address = address
        self._agent = address.invocation.author.agent
        self._path = address.piece.spec["file"]
        self._file, self._input, self._rules, self._writers = shared

    def query(self, given: Pattern, *, include_inactive: bool) -> list[Fact]:
        pattern = self._pattern(given)
        return self._read(pattern, lambda graph: graph.query(pattern, include_inactive=include_inactive))

    def conflicts(self, subject: str | None = None, predicate: str | None = None) -> list[Conflict]:
        scope = self._scope(subject, predicate)
        return self._read(scope, lambda graph: graph.conflicts(scope))

    def own_conflicts(self) -> list[Conflict]:
        """Those in which this agent has a fact."""
        may_conflict = any(rules.get("settle", "last-write") != "last-write" for rules in self._rules.values())
        if not may_conflict or self._agent not in self._address.piece.spec["writers"]:
            return []
        return [
            conflict
            for conflict in self.conflicts()
            if any(fact.agent == self._agent for candidate in conflict.candidates for fact in candidate.facts)
        ]

    def gaps(self, subject: str | None, predicate: str | None) -> list[Gap]:
        scope = self._scope(subject, predicate)
        return self._read({} if subject is None else {"subject": subject}, lambda graph: graph.gaps(scope))

    def trail(self, subject: str | None, predicate: str | None) -> list[TrailEntry]:
        scope = self._scope(subject, predicate)
        return self._read(scope, lambda graph: graph.trail(scope))

    def facts(self, whole: object, parts: Pattern) -> Folded:
        pattern = self._pattern(joined(None if callable(whole) else whole, parts))
        return self._folded(f"facts that match {shown(pattern)}", lambda graph: graph.query(pattern))

    def first_conflict(self, subject: str | None, predicate: str | None) -> Folded:
        scope = self._scope(subject, predicate)
        is_arbiter = any(map(self._arbitrates, self._rules))

        def first(graph: KnowledgeGraph) -> Conflict | None:
            return next(
                (each for each in graph.conflicts(scope) if not is_arbiter or each.arbiter == self._agent), None
            )

        return self._folded("a conflict", first)

    def assert_fact(self, first: object, parts: Pattern) -> Fact:
        self._address.require_right("write")
        if self._agent not in self._writers:
            raise OwnershipError(
                f'{self._agent} may settle conflicts, but is not among the "writers" that may assert facts.'
            )
        fact = self._input.assertion(joined(first if isinstance(first, Mapping) else {"subject": first}, parts))
        ordered = {key: fact[key] for key in _STATED if key in fact}
        with self._file.use() as file:
            return self._append(file, "assert", ordered).fact()

    def retract(self, facts: object, parts: Pattern, reason: str | None) -> list[Fact]:
        self._address.require_right("write")
        known = _id_of(facts)
        pattern = self._input.pattern(joined(facts if known is None else {"id": known}, parts))
        why = self._input.reason(reason)
        if not pattern:
            raise UsageError("Say which facts to retract: an id, or some part.")
        with self._file.use() as file:
            standing = [entry.fact() for entry in file.around(pattern).matching(pattern) if not entry.ended]
            own = [fact for fact in standing if fact.agent == self._agent or self._arbitrates(fact.predicate)]
            if standing and not own:
                raise OwnershipError(
                    f"{self._agent} may not retract {slot_text(standing[0].subject, standing[0].predicate)}, "
                    f"which {standing[0].agent} asserted. Only its author, its arbiter or a person may."
                )
            drafts = (({"subject": each.subject, "predicate": each.predicate, "fact": each.id}, each) for each in own)
            done = [fact for draft, fact in drafts if self._append(file, "retract", draft | why).applied]
        return [replace(fact, status="retracted") for fact in done]

    def settle(self, given: object, value: object, reason: str | None) -> Conflict | None:
        self._address.require_right("write")
        if (conflict := _id_of(given)) is None:
            raise StateValidationError("a conflict", [Problem(("id",), "must be a string")])
        why = self._input.reason(reason)
        with self._file.use() as file:
            seen = file.around({"id": conflict}).by_id.get(conflict)
            if seen is None or not seen.is_fact:
                raise UsageError(f"There is no conflict {shown(conflict)}. Take one from conflicts().")
            subject, predicate = seen.operation["subject"], seen.operation["predicate"]
            slot = slot_text(subject, predicate)
            if not self._arbitrates(predicate):
                arbiter = self._rules.get(predicate, {}).get("arbiter")
                others = f"{arbiter} or a person" if arbiter else "a person"
                raise OwnershipError(f"{self._agent} may not settle {slot}. Only {others} may.")
            triple = self._input.assertion({"subject": subject, "predicate": predicate, "object": value})
            if seen.slot.is_open and not seen.slot.has_settled(seen):
                entry = self._append(file, "settle", {**triple, "conflict": conflict, **why})
                if entry.applied:
                    return entry.slot.conflict()
        raise ConflictChangedError(f"That conflict over {slot} has been settled or has ended. Look again.")

    def _arbitrates(self, predicate: str) -> bool:
        return bool(self._rules.get(predicate, {}).get("arbiter") == self._agent)

    def _pattern(self, given: Pattern) -> Pattern:
        self._address.require_right("read")
        return self._input.pattern(given)

    def _scope(self, subject: str | None, predicate: str | None) -> Pattern:
        self._address.require_right("read")
        return self._input.scope(subject, predicate)

    def _read(self, narrow: Pattern, answer: Callable[[KnowledgeGraph], T]) -> T:
        with self._file.use() as file:
            result = answer(file.around(narrow))
            self._log_read()
        return result

    def _folded(self, subject: str, answer: Callable[[KnowledgeGraph], object]) -> Folded:
        def now() -> object:
            with self._file.use() as file:
                return answer(file.whole())

        return Folded(self._address, subject, [self._path], now, self._log_read)

    def _log_read(self) -> None:
        """A lookup does not count the records, so the file's size stands for its version."""
        with self._file.use() as file:
            place = {"piece": self._address.piece.name, "file": self._path}
            self._address.invocation.log_read({**place, "rev": file.size, "status": None, "bytes": file.size})

    def _append(self, file: KnowledgeFile, op: str, draft: dict[str, Any]) -> Entry:
        """What an operation comes to depends on where it lands, so it is read back."""
        invocation = self._address.invocation
        identity = os.urandom(8).hex()
        author = {"agent": self._agent, "run": invocation.author.run, "invocation": invocation.author.invocation}
        record = {"format": KNOWLEDGE_FORMAT, "op": op, "id": identity, **draft, **author, "time": timestamp()}
        RecordPiece(self._address).append(record)
        try:
            entry = file.written(draft["subject"], draft["predicate"]).by_id.get(identity)
            if entry and entry.applied:
                invocation.log(_EVENTS[op], _payload_of(entry))
        except (OSError, FleetError) as cause:
            raise unrecorded(self._path, cause) from cause
        if entry is None:
            raise unrecorded(self._path, FleetError("the file was replaced meanwhile"))
        return entry


def _id_of(given: object) -> str | None:
    known = given.get("id") if isinstance(given, Mapping) else given
    return known if isinstance(known, str) else None


def _payload_of(entry: Entry) -> dict[str, Any]:
    said = entry.operation
    payload = {
        "id": said.get("fact", said.get("conflict", said["id"])),
        "subject": said["subject"],
        "predicate": said["predicate"],
    }
    if (value := said.get("object", ABSENT)) is not ABSENT and len(shown(value).encode()) <= _MAX_LOGGED_OBJECT:
        payload["object"] = value
    return {**payload, "disputed": True} if entry.slot.is_open else payload
