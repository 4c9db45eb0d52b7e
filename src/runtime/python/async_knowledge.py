"""The calls of `knowledge`, for asyncio. They touch files only from other threads."""

import builtins
from collections.abc import Callable
from typing import Any, Generic, overload

from .async_pieces import AsyncChanges
from .async_steps import perform
from .json_value import ABSENT
from .knowledge import Predicate
from .knowledge_core import KnowledgeCore
from .knowledge_input import joined
from .knowledge_results import Assertion, Conflict, Fact, FactPattern, Gap, TrailEntry
from .steps import one_step


class AsyncReadableKnowledge(Generic[Predicate]):
    """A pattern is a dict or keywords: the parts of `FactPattern`. `object=None` matches null."""

    def __init__(self, core: KnowledgeCore) -> None:
        self._core = core

    async def query(
        self,
        pattern: FactPattern | None = None,
        /,
        *,
        predicate: Predicate | None = None,
        include_inactive: bool = False,
        **parts: object,
    ) -> list[Fact]:
        """The active facts that match, oldest first."""
        return await perform(
            one_step(
                lambda: self._core.query(
                    joined(pattern, {"predicate": predicate, **parts}), include_inactive=include_inactive
                )
            )
        )

    async def conflicts(self, *, subject: str | None = None, predicate: Predicate | None = None) -> list[Conflict]:
        """The conflicts that are open, oldest first."""
        return await perform(one_step(lambda: self._core.conflicts(subject, predicate)))

    async def gaps(self, *, subject: str | None = None, predicate: Predicate | None = None) -> list[Gap]:
        """The subjects that lack a required predicate."""
        return await perform(one_step(lambda: self._core.gaps(subject, predicate)))

    async def trail(self, *, subject: str | None = None, predicate: Predicate | None = None) -> list[TrailEntry]:
        """Every assertion, retraction and settlement, oldest first."""
        return await perform(one_step(lambda: self._core.trail(subject, predicate)))

    def watch(
        self, pattern: FactPattern | None = None, /, *, include_current: bool = False, **parts: object
    ) -> AsyncChanges[list[Fact]]:
        """The facts that match, each time that they change. A slow consumer gets the latest."""
        return self._core.facts(pattern, parts).async_watch(include_current=include_current)

    async def wait_for(
        self,
        until: FactPattern | Callable[[list[Fact]], object] | None = None,
        /,
        *,
        timeout_ms: float | None = None,
        **parts: object,
    ) -> list[Fact]:
        """The facts that match, once there are any, or once a function accepts them."""
        facts: list[Fact] = await self._core.facts(until, parts).async_wait_for(
            until if callable(until) else bool, timeout_ms
        )
        return facts

    async def wait_for_conflict(
        self, *, subject: str | None = None, predicate: Predicate | None = None, timeout_ms: float | None = None
    ) -> Conflict:
        """The oldest open conflict, once there is one. An arbiter gets only those that it may settle."""
        conflict: Conflict = await self._core.first_conflict(subject, predicate).async_wait_for(bool, timeout_ms)
        return conflict


class AsyncRetractingKnowledge(AsyncReadableKnowledge[Predicate]):
    async def retract(
        self, facts: str | Fact | FactPattern | None = None, /, *, reason: str | None = None, **parts: object
    ) -> list[Fact]:
        """Withdraws the facts that match, of those that this agent asserted or is the arbiter of, and gives them."""
        return await perform(one_step(lambda: self._core.retract(facts, parts, reason)))


class AsyncWritableKnowledge(AsyncRetractingKnowledge[Predicate]):
    @overload
    async def assert_fact(
        self,
        subject: str,
        predicate: Predicate,
        object: Any,
        *,
        source: str | None = None,
        confidence: float | None = None,
    ) -> Fact: ...
    @overload
    async def assert_fact(self, fact: Assertion, /) -> Fact: ...
    async def assert_fact(
        self, subject: Any = None, predicate: Any = None, object: Any = ABSENT, **parts: builtins.object
    ) -> Fact:
        """Gives the fact, whose `status` says whether it is in conflict."""
        return await perform(
            one_step(lambda: self._core.assert_fact(subject, {"predicate": predicate, "object": object, **parts}))
        )


class AsyncArbitratingKnowledge(AsyncRetractingKnowledge[Predicate]):
    async def settle(self, conflict: str | Conflict, object: Any, *, reason: str | None = None) -> Conflict | None:
        """Chooses a value, which need not be a candidate. Gives what is still open if a candidate has come since."""
        return await perform(one_step(lambda: self._core.settle(conflict, object, reason)))


class AsyncKnowledge(AsyncWritableKnowledge[Predicate], AsyncArbitratingKnowledge[Predicate]):
    """Every call. Those that an agent may not make are refused with the reason."""
