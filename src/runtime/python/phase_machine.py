from collections.abc import Callable, Collection, Mapping
from typing import Any

from .errors import OwnershipError, UsageError
from .event import timestamp
from .illegal_move import IllegalMoveError
from .json_value import ABSENT, shown
from .layer import LayerContext
from .layer_commit import JsonEdit, commit_json, require_known_format
from .note import kept_note
from .piece_reader import Stored
from .steps import Steps
from .store import Announcement
from .value_reader import ValueReader

PHASE_PIECE = "@phase"
PHASE_FORMAT = 1


class PhaseMachine(ValueReader):
    """The logic of `me.phase`. As a piece, its value is the phase's name."""

    def __init__(self, settings: Mapping[str, Any], context: LayerContext) -> None:
        super().__init__(context.address(PHASE_PIECE))
        self._settings = settings
        self._agent = context.invocation.author.agent

    def usable_value(self, stored: Stored, *, allow_partial: bool) -> Any:
        record = super().usable_value(stored, allow_partial=allow_partial)
        require_known_format(self.file.path, record, PHASE_FORMAT)
        return record["phase"]

    def legal_from(self, phase: str) -> list[Any]:
        return [move["to"] for move in self._settings["moves"] if move["from"] == phase and self._agent in move["by"]]

    def test_for(self, wanted: str | Collection[str] | Callable[[Any], object]) -> Callable[[Any], object]:
        if callable(wanted):
            return wanted
        names, states = [wanted] if isinstance(wanted, str) else list(wanted), self._settings["states"]
        for name in names:
            if name not in states:
                raise UsageError(f"There is no phase {shown(name)}. There are: {', '.join(states)}.")
        return names.__contains__

    def move(self, to: str, note: str | None, expected: str | None) -> Steps[Any]:
        self.address.require_right("write")
        note = kept_note(note)

        def edit(stored: Any) -> JsonEdit:
            phase = self._settings["initial"] if stored is ABSENT else stored["phase"]
            self._require_legal(phase, to, phase if expected is None else expected)
            record = {"format": PHASE_FORMAT, "phase": to, "since": timestamp(), "agent": self._agent, "note": note}
            payload = {"from": phase, "to": to} | ({} if note is None else {"note": note})
            return JsonEdit(record, Announcement("phase_changed", payload))

        yield from commit_json(self.address, edit, PHASE_FORMAT)
        return to

    def _require_legal(self, phase: str, to: str, expected: str) -> None:
        legal = self.legal_from(phase)
        if expected != phase:
            raise IllegalMoveError(f"The phase is {phase} now, not {expected}.", phase, to, legal)
        if to in legal:
            return
        for move in self._settings["moves"]:
            if (move["from"], move["to"]) == (phase, to):
                raise OwnershipError(
                    f"{self._agent} may not move the phase from {phase} to {to}. "
                    f"Only {', '.join(move['by']) or 'a person'} may. "
                    f"Legal moves for {self._agent}: {', '.join(legal) or 'none'}."
                )
        raise IllegalMoveError(f"The phase is {phase}, and cannot move to {to}.", phase, to, legal)
