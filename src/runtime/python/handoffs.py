"""The calls on handoffs, for blocking code. `async_handoffs` has the same ones for asyncio."""

import builtins
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeAlias, TypeVar, overload

from .handoffs_core import HandoffsCore
from .handoffs_fitting import Asks, next_ask
from .handoffs_results import Handoff, HandoffStatus, Packet, ReceivedPacket
from .steps import finish

Agent = TypeVar("Agent", bound=str)
Named: TypeAlias = str | Packet | Handoff


class SendHandoff(Generic[Agent]):
    def __init__(self, core: HandoffsCore) -> None:
        self._core = core

    @overload
    def __call__(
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
        count_tokens: Callable[[str], float] = ...,
        summarize: Callable[[str, int], str] = ...,
        recall: bool = ...,
    ) -> Packet: ...
    @overload
    def __call__(self, request: Mapping[str, Any], /) -> Packet: ...
    def __call__(self, request: Mapping[str, Any] | None = None, **parts: Any) -> Packet:
        """Packs work within a budget of tokens, sends it, and gives the packet."""
        sending = self._core.sending(request, parts)
        finish(sending.gather())
        _answer(sending.fit())
        finish(sending.recall())
        _answer(sending.fill())
        return sending.send()


class ReceiveHandoff:
    def __init__(self, core: HandoffsCore) -> None:
        self._core = core

    def __call__(self, *, timeout_ms: float = 0) -> ReceivedPacket | None:
        """Takes the next packet, or gives None if none comes within `timeout_ms`, which may be `math.inf`."""
        return finish(self._core.receiver.receive(timeout_ms))


class Handoffs:
    """The handoffs that this agent has sent or been sent."""

    def __init__(self, core: HandoffsCore) -> None:
        self._core = core

    def list(self, *, id: str | None = None, status: HandoffStatus | None = None) -> builtins.list[Handoff]:
        """Oldest first."""
        handoffs: list[Handoff] = self._core.listing(id, status).now()
        return handoffs

    def read(self, handoff: Named) -> Packet:
        return self._core.read(handoff)

    def complete(self, handoff: Named) -> None:
        """Ends a handoff that this invocation holds. Completing the invocation does so too."""
        self._core.receiver.end("complete", handoff)

    def release(self, handoff: Named, *, reason: str | None = None) -> None:
        """Puts it back for another receiver. Failing the invocation does so too."""
        self._core.receiver.end("release", handoff, reason)

    def watch(
        self, *, id: str | None = None, status: HandoffStatus | None = None, include_current: bool = False
    ) -> Iterator[builtins.list[Handoff]]:
        """The list, each time that it changes."""
        return self._core.listing(id, status).watch(include_current=include_current)

    def wait_for(
        self,
        predicate: Callable[[builtins.list[Handoff]], object] | None = None,
        *,
        id: str | None = None,
        status: HandoffStatus | None = None,
        timeout_ms: float | None = None,
    ) -> builtins.list[Handoff]:
        """The list, once anything is in it, or once a function accepts it."""
        handoffs: list[Handoff] = self._core.listing(id, status).wait_for(predicate or bool, timeout_ms)
        return handoffs


def _answer(asks: Asks[None]) -> None:
    answer = None
    while ask := next_ask(asks, answer):
        answer = ask()
