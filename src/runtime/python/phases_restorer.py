from typing import Any

from .json_value import ABSENT
from .phase_machine import PHASE_PIECE
from .restorer import ROLLBACK_NOTE, Restorer
from .store import Announcement


class PhaseRestorer(Restorer):
    piece = PHASE_PIECE

    def __init__(self, initial: object) -> None:
        self._initial = initial

    def restored(self, then: Any, now: Any) -> Any:
        return self._initial if then is ABSENT else then

    def announcement(self, now: Any, following: Any) -> Announcement:
        phase = now.get("phase") if isinstance(now, dict) else None
        return Announcement("phase_changed", {"from": phase, "to": following["phase"], "note": ROLLBACK_NOTE})
