from collections.abc import Mapping
from typing import Any

from .async_knowledge import AsyncKnowledge
from .folded import Guarded
from .knowledge import Knowledge
from .knowledge_core import KnowledgeCore, Shared
from .knowledge_file import KnowledgeFile
from .knowledge_input import KnowledgeInput
from .knowledge_results import KNOWLEDGE_FORMAT, KNOWLEDGE_PIECE
from .layer import Layer, LayerContext, LayerFleet
from .record_lines import RecordFile
from .steps import Steps


class KnowledgeLayer(Layer):
    def __init__(self, settings: Any, fleet: LayerFleet) -> None:
        super().__init__(settings, fleet)
        piece = fleet.piece(KNOWLEDGE_PIECE)
        file = RecordFile(piece.spec["file"], piece, KNOWLEDGE_FORMAT)
        rules = {each["name"]: each for each in settings["predicates"]}
        checks = KnowledgeInput(rules, fleet.manifest["$defs"], only_declared=settings["onlyDeclared"])
        self._shared = Shared(
            Guarded(lambda: KnowledgeFile(fleet.store, file, rules)), checks, rules, settings["writers"]
        )

    def enter(self, context: LayerContext) -> KnowledgeCore:
        return KnowledgeCore(context.address(KNOWLEDGE_PIECE), self._shared)

    def members(self, core: KnowledgeCore) -> Mapping[str, object]:
        return {"knowledge": Knowledge(core)}

    def async_members(self, core: KnowledgeCore) -> Mapping[str, object]:
        return {"knowledge": AsyncKnowledge(core)}

    def summary(self, _run: str) -> Steps[dict[str, Any] | None]:
        yield from ()
        with self._shared.file.use() as file:
            facts, conflicts = file.whole().counts()
        text = f"Facts: {facts}. Open conflicts: {conflicts}."
        return {"text": text, "facts": facts, "conflicts": conflicts} if facts else None
