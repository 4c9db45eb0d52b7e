from collections.abc import Sequence

from .errors import FleetError


class IllegalMoveError(FleetError):
    """The spec does not allow this move of a task or of the phase. Nothing was written.

    `legal` is where it may go instead. `to` is None if the call names no target, and the spec has none for it.
    """

    def __init__(self, refusal: str, from_: str, to: str | None, legal: Sequence[str]) -> None:
        super().__init__(f"{refusal} Legal moves from {from_}: {', '.join(legal) or 'none'}.")
        self.from_ = from_
        self.to = to
        self.legal = list(legal)
