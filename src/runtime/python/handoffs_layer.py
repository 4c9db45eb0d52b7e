from collections.abc import Mapping
from typing import Any

from .async_handoffs import AsyncHandoffs, AsyncReceiveHandoff, AsyncSendHandoff
from .folded import Guarded
from .handoffs import Handoffs, ReceiveHandoff, SendHandoff
from .handoffs_core import HandoffsCore
from .handoffs_post import Folds, Post
from .layer import Layer, LayerContext, LayerFleet


class HandoffsLayer(Layer):
    def __init__(self, settings: Any, fleet: LayerFleet) -> None:
        super().__init__(settings, fleet)
        self._folds: Folds = Guarded(dict)

    def enter(self, context: LayerContext) -> HandoffsCore:
        return HandoffsCore(Post(self.fleet, context, self.settings, self._folds))

    def members(self, core: HandoffsCore) -> Mapping[str, object]:
        return {"handoff": SendHandoff(core), "receive_handoff": ReceiveHandoff(core), "handoffs": Handoffs(core)}

    def async_members(self, core: HandoffsCore) -> Mapping[str, object]:
        return {
            "handoff": AsyncSendHandoff(core),
            "receive_handoff": AsyncReceiveHandoff(core),
            "handoffs": AsyncHandoffs(core),
        }
