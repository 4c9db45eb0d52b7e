from collections.abc import Sequence

from .errors import FleetError, OwnershipError
from .illegal_move import IllegalMoveError
from .json_value import shown

__all__ = ["DependencyCycleError", "IllegalMoveError", "NotAssigneeError", "UnknownTaskError"]

_MAX_NAMED = 12


class NotAssigneeError(OwnershipError):
    """This invocation does not have the task: it never claimed it, or has lost it. Nothing was written."""


class UnknownTaskError(FleetError):
    """No task has this id."""

    def __init__(self, id: str) -> None:
        super().__init__(f"There is no task {shown(id)} on the board. Add it first.")


class DependencyCycleError(FleetError):
    """The dependency would make a task wait for itself. In `cycle` each depends on the next, and the last is first."""

    def __init__(self, cycle: Sequence[str]) -> None:
        named = [*cycle[: _MAX_NAMED - 2], "…", cycle[-1]] if len(cycle) > _MAX_NAMED else cycle
        super().__init__(
            f"That would make a cycle of dependencies, so that none of its tasks could start: {' -> '.join(named)}."
        )
        self.cycle = list(cycle)
