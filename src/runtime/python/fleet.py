"""A fleet and its agents, for blocking code."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic

from .event_types import Attachments, EventTypes
from .json_value import ABSENT
from .live_invocation import LiveInvocation
from .opened_fleet import EventsT, InvocationT, OpenedFleet, OpenedInvocation, Role, StartedT, State, StateT
from .pieces import accessor_at
from .rollback_before import roll_back_before
from .run_results import RolledBack, RunSummary
from .steps import finish


class _Events:
    def __init__(self, types: EventTypes, invocation: LiveInvocation) -> None:
        self._types = types
        self._invocation = invocation

    def emit(self, type: str, payload: object = ABSENT, *, attach: Attachments | None = None) -> None:
        self._types.emit(self._invocation, type, payload, attach)


class Invocation(OpenedInvocation[StateT, EventsT]):
    """One execution of an agent."""

    def rollback_before(self, *, agent: str | None = None, invocation_id: str | None = None) -> RolledBack:
        """Restores, as new revisions, every piece that has changed since an agent last started in this run."""
        return finish(roll_back_before(self._view, self._invocation, agent, invocation_id))


class StartedInvocation(Invocation[StateT, EventsT]):
    def complete(self) -> None:
        self._invocation.complete()

    def fail(self, error: BaseException | str) -> None:
        self._invocation.fail(error)


class Agent(Generic[InvocationT, StartedT]):
    def __init__(self, role: Role) -> None:
        self._role = role

    @contextmanager
    def run(self) -> Iterator[InvocationT]:
        """Logs `started`, and then `completed` or `failed` when the `with` block ends."""
        invocation = self._role.begin(True)
        try:
            yield self._handle(invocation)
        except BaseException as error:
            invocation.leave(error)
            raise
        invocation.leave(None)

    def start(self) -> StartedT:
        """Logs `started`. End the invocation with `complete` or `fail`."""
        me: StartedT = self._handle(self._role.begin(False))
        return me

    def _handle(self, invocation: LiveInvocation) -> Any:
        blueprint = self._role.blueprint
        state = State(blueprint, invocation, accessor_at)
        return StartedInvocation(invocation, self._role, state, _Events(blueprint.events, invocation))


class FleetHandle(OpenedFleet):
    def start_run(self, id: str | None = None) -> str:
        """Makes a new run current, resets the pieces that last one run, and gives its id."""
        return finish(self._start_run(id))

    def summary(self) -> RunSummary:
        """The run in brief: how each agent fared, and each piece's status. It holds no values, and changes nothing."""
        return finish(self._summary())

    def _agent(self, name: str, fields: Mapping[str, object] | None) -> Agent[Any, Any]:
        return Agent(self._role(name, fields))
