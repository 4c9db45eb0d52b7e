from collections.abc import Mapping
from typing import Any

from .json_value import ABSENT
from .layer import Layer, LayerContext
from .layer_commit import peek_json
from .phase_machine import PHASE_FORMAT, PHASE_PIECE, PhaseMachine
from .phases import AsyncPhase, Phase
from .phases_restorer import PhaseRestorer
from .steps import Steps


class PhasesLayer(Layer):
    def enter(self, context: LayerContext) -> PhaseMachine:
        return PhaseMachine(self.settings, context)

    def members(self, core: PhaseMachine) -> Mapping[str, object]:
        return {"phase": Phase(core)}

    def async_members(self, core: PhaseMachine) -> Mapping[str, object]:
        return {"phase": AsyncPhase(core)}

    def restorer(self) -> PhaseRestorer:
        return PhaseRestorer(self.fleet.piece(PHASE_PIECE).spec.get("initial"))

    def summary(self, run: str) -> Steps[dict[str, Any] | None]:
        yield from ()
        piece = self.fleet.piece(PHASE_PIECE)
        stored = peek_json(self.fleet.store, piece, piece.file_of(run, None).path, PHASE_FORMAT)
        record = {"phase": self.settings["initial"]} if stored is ABSENT else stored
        following = [move["to"] for move in self.settings["moves"] if move["from"] == record["phase"]]
        text = f"Phase: {record['phase']} ({'next: ' + ', '.join(following) if following else 'final'})"
        return {
            "text": text,
            **{key: record.get(key) for key in ("phase", "since", "agent", "note")},
            "next": following,
        }
