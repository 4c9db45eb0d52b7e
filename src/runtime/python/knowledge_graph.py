from collections.abc import Mapping
from copy import deepcopy
from typing import Any, TypeAlias

from .json_value import ABSENT, canonical
from .knowledge_results import Conflict, Fact, Gap, TrailEntry
from .knowledge_slot import Entry, Operation, Rules, Slot

# What a query can name. A part's place here is in the keys of the saved index.
PARTS = ("id", "subject", "object", "source", "predicate", "agent", "run")
# It holds only the parts that are given.
Pattern: TypeAlias = Mapping[str, Any]


class KnowledgeGraph:
    """The fold of some operations. It knows nothing of files."""

    def __init__(self, rules: Mapping[str, Rules]) -> None:
        self.by_id: dict[str, Entry] = {}
        self._rules = rules
        self._entries: list[Entry] = []
        self._slots: dict[str, dict[str, Slot]] = {}
        self._open: set[Slot] = set()
        # Each is built when a query first needs it, and brought up to date when one next does.
        self._indexes: dict[str, tuple[int, dict[object, list[Entry]]]] = {}

    def apply(self, operation: Operation) -> None:
        if operation["id"] in self.by_id:
            return
        op, predicate = operation["op"], operation["predicate"]
        slots = self._slots.setdefault(operation["subject"], {})
        slot = slots.get(predicate) or slots.setdefault(predicate, Slot(self._rules.get(predicate, {})))
        target = None if op == "assert" else self.by_id.get(operation["fact" if op == "retract" else "conflict"])
        entry = self.by_id[operation["id"]] = slot.apply(operation, len(self._entries), target)
        self._entries.append(entry)
        (self._open.add if slot.is_open else self._open.discard)(slot)

    def matching(self, pattern: Pattern) -> list[Entry]:
        """The facts that match, whatever their status unless the pattern names one."""
        status, least = pattern.get("status"), pattern.get("min_confidence", 0)
        return [
            entry
            for entry in self._having(pattern)
            if entry.is_fact and entry.operation.get("confidence", 1) >= least and status in (None, entry.status)
        ]

    def query(self, pattern: Pattern, *, include_inactive: bool = False) -> list[Fact]:
        takes_any = include_inactive or "status" in pattern
        return [entry.fact() for entry in self.matching(pattern) if takes_any or entry.is_active]

    def counts(self) -> tuple[int, int]:
        """The active facts, and the open conflicts."""
        return sum(entry.is_fact and entry.is_active for entry in self._entries), len(self._open)

    def conflicts(self, scope: Pattern) -> list[Conflict]:
        slots = self._slots.get(scope["subject"], {}).values() if "subject" in scope else self._open
        found = filter(None, (slot.conflict() for slot in slots))
        wanted = (each for each in found if scope.get("predicate", each.predicate) == each.predicate)
        return sorted(wanted, key=lambda conflict: self.by_id[conflict.id].order)

    def gaps(self, scope: Pattern) -> list[Gap]:
        """By predicate in the spec's order, and then by subject in the order in which each was first named."""
        only = {"subject": scope["subject"]} if "subject" in scope else {}
        gaps = []
        for predicate, rules in self._rules.items():
            if "requiredOf" not in rules or scope.get("predicate", predicate) != predicate:
                continue
            bound = {each.operation["subject"] for each in self.matching(rules["requiredOf"] | only) if each.is_active}
            for subject in filter(bound.__contains__, only.values() or self._slots):
                slot = self._slots[subject].get(predicate)
                if not (slot and slot.has_value):
                    gaps.append(Gap(subject, predicate))
        return gaps

    def trail(self, scope: Pattern) -> list[TrailEntry]:
        return [self._trail_entry(entry) for entry in self._having(scope)]

    def _trail_entry(self, entry: Entry) -> TrailEntry:
        said = entry.operation
        fact = said.get("fact", said.get("conflict"))
        stated = self.by_id.get(said["fact"]) if said["op"] == "retract" else entry
        return TrailEntry(
            **{key: said[key] for key in ("op", "id", "subject", "predicate", "agent", "time")},
            run=said.get("run"),
            invocation_id=said.get("invocation"),
            source=said.get("source"),
            reason=said.get("reason"),
            object=deepcopy(stated.operation.get("object")) if stated else None,
            confidence=said.get("confidence", 1) if said["op"] == "assert" else None,
            fact=fact,
            applied=entry.applied,
        )

    def _having(self, pattern: Pattern) -> list[Entry]:
        """The operations that have every part that a pattern names."""
        named = [(part, canonical(pattern[part])) for part in PARTS if part in pattern]
        shortest = min((self._index_on(part).get(key, []) for part, key in named), key=len, default=self._entries)
        return [entry for entry in shortest if all(_key_of(entry, part) == key for part, key in named)]

    def _index_on(self, part: str) -> dict[object, list[Entry]]:
        covered, lists = self._indexes.get(part, (0, {}))
        for entry in self._entries[covered:]:
            lists.setdefault(_key_of(entry, part), []).append(entry)
        self._indexes[part] = len(self._entries), lists
        return lists


def _key_of(entry: Entry, part: str) -> object:
    return entry.value if part == "object" else entry.operation.get(part, ABSENT)
