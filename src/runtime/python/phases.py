"""`me.phase`. Generated types show only the moves that an agent may make."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from .async_pieces import AsyncChanges, AsyncReadablePiece
from .async_steps import perform
from .phase_machine import PhaseMachine
from .pieces import ReadablePiece
from .steps import finish

Name = TypeVar("Name", bound=str)
# The phases that the agent may move to from somewhere.
Target = TypeVar("Target", bound=str)


class ReadablePhase(Generic[Name]):
    def __init__(self, machine: PhaseMachine) -> None:
        self._machine = machine
        self._piece = ReadablePiece[Name](machine)

    def read(self) -> Name:
        return self._piece.read()

    def watch(self, *, include_current: bool = False) -> Iterator[Name]:
        """Each new phase. A slow consumer gets the latest, and skips the others."""
        return self._piece.watch(include_current=include_current)

    def wait_for(
        self,
        wanted: Name | list[Name] | tuple[Name, ...] | Callable[[Name], object],
        *,
        timeout_ms: float | None = None,
    ) -> Name:
        """The first phase that is this one, is among these, or fits, starting with the present one."""
        return self._piece.wait_for(self._machine.test_for(wanted), timeout_ms=timeout_ms)


class Phase(ReadablePhase[Name], Generic[Name, Target]):
    def to(self, phase: Target, *, note: str | None = None, from_: Name | None = None) -> Name:
        """With `from_`, only if that is still the phase. Gives the new phase."""
        now: Name = finish(self._machine.move(phase, note, from_))
        return now

    def moves(self) -> list[Target]:
        """The phases that this agent may move to now."""
        return self._machine.legal_from(self.read())


class AsyncReadablePhase(Generic[Name]):
    def __init__(self, machine: PhaseMachine) -> None:
        self._machine = machine
        self._piece = AsyncReadablePiece[Name](machine)

    async def read(self) -> Name:
        return await self._piece.read()

    def watch(self, *, include_current: bool = False) -> AsyncChanges[Name]:
        """Each new phase. A slow consumer gets the latest, and skips the others."""
        return self._piece.watch(include_current=include_current)

    async def wait_for(
        self,
        wanted: Name | list[Name] | tuple[Name, ...] | Callable[[Name], object],
        *,
        timeout_ms: float | None = None,
    ) -> Name:
        """The first phase that is this one, is among these, or fits, starting with the present one."""
        return await self._piece.wait_for(self._machine.test_for(wanted), timeout_ms=timeout_ms)


class AsyncPhase(AsyncReadablePhase[Name], Generic[Name, Target]):
    async def to(self, phase: Target, *, note: str | None = None, from_: Name | None = None) -> Name:
        """With `from_`, only if that is still the phase. Gives the new phase."""
        now: Name = await perform(self._machine.move(phase, note, from_), in_turn=self._machine)
        return now

    async def moves(self) -> list[Target]:
        """The phases that this agent may move to now."""
        return self._machine.legal_from(await self.read())
