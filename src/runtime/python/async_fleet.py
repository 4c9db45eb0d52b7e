"""A fleet and its agents, for asyncio."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, Generic

from .async_pieces import async_accessor_at
from .async_steps import perform, perform_regardless
from .event_types import Attachments, EventTypes
from .json_value import ABSENT
from .live_invocation import LiveInvocation
from .opened_fleet import EventsT, InvocationT, OpenedFleet, OpenedInvocation, Role, StartedT, State, StateT
from .rollback_before import roll_back_before
from .run_results import RolledBack, RunSummary
from .steps import one_step


class _Events:
    def __init__(self, types: EventTypes, invocation: LiveInvocation) -> None:
        self._types = types
        self._invocation = invocation

    async def emit(self, type: str, payload: object = ABSENT, *, attach: Attachments | None = None) -> None:
        await perform(one_step(lambda: self._types.emit(self._invocation, type, payload, attach)), in_turn=self)


class AsyncInvocation(OpenedInvocation[StateT, EventsT]):
    """One execution of an agent."""

    _IS_ASYNC = True

    async def rollback_before(self, *, agent: str | None = None, invocation_id: str | None = None) -> RolledBack:
        """Restores, as new revisions, every piece that has changed since an agent last started in this run."""
        return await perform(roll_back_before(self._view, self._invocation, agent, invocation_id))


class AsyncStartedInvocation(AsyncInvocation[StateT, EventsT]):
    async def complete(self) -> None:
        await perform_regardless(self._invocation.complete)

    async def fail(self, error: BaseException | str) -> None:
        await perform_regardless(partial(self._invocation.fail, error))


class AsyncAgent(Generic[InvocationT, StartedT]):
    def __init__(self, role: Role) -> None:
        self._role = role

    @asynccontextmanager
    async def run(self) -> AsyncIterator[InvocationT]:
        """Logs `started`, and then `completed` or `failed` when the `async with` block ends or is cancelled."""
        invocation = await perform(one_step(partial(self._role.begin, True)))
        try:
            yield self._handle(invocation)
        except GeneratorExit as error:
            # The task is being collected, and can no longer await.
            invocation.leave(error)
            raise
        except BaseException as error:
            await perform_regardless(partial(invocation.leave, error))
            raise
        await perform_regardless(invocation.complete)

    async def start(self) -> StartedT:
        """Logs `started`. End the invocation with `complete` or `fail`."""
        me: StartedT = self._handle(await perform(one_step(partial(self._role.begin, False))))
        return me

    def _handle(self, invocation: LiveInvocation) -> Any:
        blueprint = self._role.blueprint
        state = State(blueprint, invocation, async_accessor_at)
        return AsyncStartedInvocation(invocation, self._role, state, _Events(blueprint.events, invocation))


class AsyncFleetHandle(OpenedFleet):
    async def start_run(self, id: str | None = None) -> str:
        """Makes a new run current, resets the pieces that last one run, and gives its id."""
        return await perform(self._start_run(id))

    async def summary(self) -> RunSummary:
        """The run in brief: how each agent fared, and each piece's status. It holds no values, and changes nothing."""
        return await perform(self._summary())

    def _agent(self, name: str, fields: Mapping[str, object] | None) -> AsyncAgent[Any, Any]:
        return AsyncAgent(self._role(name, fields))
