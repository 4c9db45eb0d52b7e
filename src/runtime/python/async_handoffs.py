"""The calls of `handoffs`, for asyncio. They touch files only from other threads."""

import builtins
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Generic, overload

from .async_pieces import AsyncChanges
from .async_steps import awaited, perform
from .handoffs import Agent, Named
from .handoffs_core import HandoffsCore
from .handoffs_fitting import Asks, next_ask
from .handoffs_results import Handoff, HandoffStatus, Packet, ReceivedPacket
from .steps import one_step


class AsyncSendHandoff(Generic[Agent]):
    def __init__(self, core: HandoffsCore) -> None:
        self._core = core

    @overload
    async def __call__(
        self,
        *,
        to: Agent,
        directive: str,
        summary: str | Mapping[str, object] = ...,
        blockers: Sequence[str] = ...,
        paths: Sequence[str] = ...,
        include: Sequence[str] = ...,
        task: str | None = ...,
        follows: Named | None = ...,
        token_budget: int = ...,
        count_tokens: Callable[[str], float | Awaitable[float]] = ...,
        summarize: Callable[[str, int], str | Awaitable[str]] = ...,
        recall: bool = ...,
    ) -> Packet: ...
    @overload
    async def __call__(self, request: Mapping[str, Any], /) -> Packet: ...
    async def __call__(self, request: Mapping[str, Any] | None = None, **parts: Any) -> Packet:
        """Packs work within a budget of tokens, sends it, and gives the packet."""
        sending = self._core.sending(request, parts)
        await perform(sending.gather())
        await _answer(sending.fit())
        await perform(sending.recall())
        await _answer(sending.fill())
        return await perform(one_step(sending.send))


class AsyncReceiveHandoff:
    def __init__(self, core: HandoffsCore) -> None:
        self._core = core

    async def __call__(self, *, timeout_ms: float = 0) -> ReceivedPacket | None:
        """Takes the next packet, or gives None if none comes within `timeout_ms`, which may be `math.inf`."""
        return await perform(self._core.receiver.receive(timeout_ms))


class AsyncHandoffs:
    """The handoffs that this agent has sent or been sent."""

    def __init__(self, core: HandoffsCore) -> None:
        self._core = core

    async def list(self, *, id: str | None = None, status: HandoffStatus | None = None) -> builtins.list[Handoff]:
        """Oldest first."""
        handoffs: list[Handoff] = await perform(one_step(self._core.listing(id, status).now))
        return handoffs

    async def read(self, handoff: Named) -> Packet:
        return await perform(one_step(lambda: self._core.read(handoff)))

    async def complete(self, handoff: Named) -> None:
        """Ends a handoff that this invocation holds. Completing the invocation does so too."""
        await perform(one_step(lambda: self._core.receiver.end("complete", handoff)))

    async def release(self, handoff: Named, *, reason: str | None = None) -> None:
        """Puts it back for another receiver. Failing the invocation does so too."""
        await perform(one_step(lambda: self._core.receiver.end("release", handoff, reason)))

    def watch(
        self, *, id: str | None = None, status: HandoffStatus | None = None, include_current: bool = False
    ) -> AsyncChanges[builtins.list[Handoff]]:
        """The list, each time that it changes."""
        return self._core.listing(id, status).async_watch(include_current=include_current)

    async def wait_for(
        self,
        predicate: Callable[[builtins.list[Handoff]], object] | None = None,
        *,
        id: str | None = None,
        status: HandoffStatus | None = None,
        timeout_ms: float | None = None,
    ) -> builtins.list[Handoff]:
        """The list, once anything is in it, or once a function accepts it."""
        handoffs: list[Handoff] = await self._core.listing(id, status).async_wait_for(predicate or bool, timeout_ms)
        return handoffs


async def _answer(asks: Asks[None]) -> None:
    answer = None
    while ask := next_ask(asks, answer):
        answer = await awaited(ask())
