from typing import Literal

from .errors import FleetError


class HandoffRefusedError(FleetError):
    """The spec's routes, the limit on cycles, an open conflict or the token budget forbids it. Nothing was sent."""

    def __init__(self, reason: Literal["route", "cycle", "conflict", "budget"], message: str) -> None:
        super().__init__(message)
        self.reason = reason


class HandoffLostError(FleetError):
    """This invocation does not hold the handoff: it never took it, has ended it, or was taken for dead."""
