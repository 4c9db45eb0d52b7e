"""The calls on knowledge, for blocking code. `async_knowledge` has the same ones for asyncio."""

import builtins
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar, overload

from .json_value import ABSENT
from .knowledge_core import KnowledgeCore
from .knowledge_input import joined
from .knowledge_results import Assertion, Conflict, Fact, FactPattern, Gap, TrailEntry

Predicate = TypeVar("Predicate", bound=str)


class ReadableKnowledge(Generic[Predicate]):
    """A pattern is a dict or keywords: the parts of `FactPattern`. `object=None` matches null."""

    def __init__(self, core: KnowledgeCore) -> None:
        self._core = core

    def query(
        self,
        pattern: FactPattern | None = None,
        /,
        *,
        predicate: Predicate | None = None,
        include_inactive: bool = False,
        **parts: object,
    ) -> list[Fact]:
        """The active facts that match, oldest first."""
        return self._core.query(joined(pattern, {"predicate": predicate, **parts}), include_inactive=include_inactive)

    def conflicts(self, *, subject: str | None = None, predicate: Predicate | None = None) -> list[Conflict]:
        """The conflicts that are open, oldest first."""
        return self._core.conflicts(subject, predicate)

    def gaps(self, *, subject: str | None = None, predicate: Predicate | None = None) -> list[Gap]:
        """The subjects that lack a required predicate."""
        return self._core.gaps(subject, predicate)

    def trail(self, *, subject: str | None = None, predicate: Predicate | None = None) -> list[TrailEntry]:
        """Every assertion, retraction and settlement, oldest first."""
        return self._core.trail(subject, predicate)

    def watch(
        self, pattern: FactPattern | None = None, /, *, include_current: bool = False, **parts: object
    ) -> Iterator[list[Fact]]:
        """The facts that match, each time that they change. A slow consumer gets the latest."""
        return self._core.facts(pattern, parts).watch(include_current=include_current)

    def wait_for(
        self,
        until: FactPattern | Callable[[list[Fact]], object] | None = None,
        /,
        *,
        timeout_ms: float | None = None,
        **parts: object,
    ) -> list[Fact]:
        """The facts that match, once there are any, or once a function accepts them."""
        facts: list[Fact] = self._core.facts(until, parts).wait_for(until if callable(until) else bool, timeout_ms)
        return facts

    def wait_for_conflict(
        self, *, subject: str | None = None, predicate: Predicate | None = None, timeout_ms: float | None = None
    ) -> Conflict:
        """The oldest open conflict, once there is one. An arbiter gets only those that it may settle."""
        conflict: Conflict = self._core.first_conflict(subject, predicate).wait_for(bool, timeout_ms)
        return conflict


class RetractingKnowledge(ReadableKnowledge[Predicate]):
    def retract(
        self, facts: str | Fact | FactPattern | None = None, /, *, reason: str | None = None, **parts: object
    ) -> list[Fact]:
        """Withdraws the facts that match, of those that this agent asserted or is the arbiter of, and gives them."""
        return self._core.retract(facts, parts, reason)


class WritableKnowledge(RetractingKnowledge[Predicate]):
    @overload
    def assert_fact(
        self,
        subject: str,
        predicate: Predicate,
        object: Any,
        *,
        source: str | None = None,
        confidence: float | None = None,
    ) -> Fact: ...
    @overload
    def assert_fact(self, fact: Assertion, /) -> Fact: ...
    def assert_fact(
        self, subject: Any = None, predicate: Any = None, object: Any = ABSENT, **parts: builtins.object
    ) -> Fact:
        """Gives the fact, whose `status` says whether it is in conflict."""
        return self._core.assert_fact(subject, {"predicate": predicate, "object": object, **parts})


class ArbitratingKnowledge(RetractingKnowledge[Predicate]):
    def settle(self, conflict: str | Conflict, object: Any, *, reason: str | None = None) -> Conflict | None:
        """Chooses a value, which need not be a candidate. Gives what is still open if a candidate has come since."""
        return self._core.settle(conflict, object, reason)


class Knowledge(WritableKnowledge[Predicate], ArbitratingKnowledge[Predicate]):
    """Every call. Those that an agent may not make are refused with the reason."""
