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
        # A handle is in one run at a time, so only the last run's inboxes are kept.
        self._last: tuple[str, Folds] | None = None

    def enter(self, context: LayerContext) -> HandoffsCore:
        last = self._last
        if not last or last[0] != context.run:
            last = self._last = (context.run, Guarded(dict))
        return HandoffsCore(Post(self.fleet, context, self.settings, last[1]))

    def members(self, core: HandoffsCore) -> Mapping[str, object]:
        return {"handoff": SendHandoff(core), "receive_handoff": ReceiveHandoff(core), "handoffs": Handoffs(core)}

    def async_members(self, core: HandoffsCore) -> Mapping[str, object]:
        return {
            "handoff": AsyncSendHandoff(core),
            "receive_handoff": AsyncReceiveHandoff(core),
            "handoffs": AsyncHandoffs(core),
        }
