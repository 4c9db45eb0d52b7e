"""A fleet and its agents, for blocking code."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic

from .event_types import Attachments, EventTypes
from .json_value import ABSENT
from .live_invocation import LiveInvocation
from .opened_fleet import EventsT, Invocation, OpenedFleet, Role, State, StateT
from .pieces import accessor_at
from .steps import finish


class _Events:
    def __init__(self, types: EventTypes, invocation: LiveInvocation) -> None:
        self._types = types
        self._invocation = invocation

    def emit(self, type: str, payload: object = ABSENT, *, attach: Attachments | None = None) -> None:
        self._types.emit(self._invocation, type, payload, attach)


class StartedInvocation(Invocation[StateT, EventsT]):
    def complete(self) -> None:
        self._invocation.complete()

    def fail(self, error: BaseException | str) -> None:
        self._invocation.fail(error)


class Agent(Generic[StateT, EventsT]):
    def __init__(self, role: Role) -> None:
        self._role = role

    @contextmanager
    def run(self) -> Iterator[Invocation[StateT, EventsT]]:
        """Logs `started`, and then `completed` or `failed` when the `with` block ends."""
        invocation = self._role.begin(True)
        try:
            yield self._handle(invocation)
        except BaseException as error:
            invocation.leave(error)
            raise
        invocation.leave(None)

    def start(self) -> StartedInvocation[StateT, EventsT]:
        """Logs `started`. End the invocation with `complete` or `fail`."""
        return self._handle(self._role.begin(False))

    def _handle(self, invocation: LiveInvocation) -> StartedInvocation[Any, Any]:
        blueprint = self._role.blueprint
        return StartedInvocation(
            invocation, State(blueprint, invocation, accessor_at), _Events(blueprint.events, invocation)
        )


class FleetHandle(OpenedFleet):
    def start_run(self, id: str | None = None) -> str:
        """Makes a new run current, resets the pieces that last one run, and gives its id."""
        return finish(self._start_run(id))

    def _agent(self, name: str, fields: Mapping[str, object] | None) -> Agent[Any, Any]:
        return Agent(self._role(name, fields))
