from collections.abc import Callable

from .errors import FleetError, MemoryUnavailableError
from .handoffs_results import Plain
from .layer import LayerContext, LayerFleet
from .steps import Steps

_MAX_QUERY_CHARACTERS = 2000
_MAX_MEMORIES = 20


def memories_for(
    fleet: LayerFleet, context: LayerContext, packet: Plain, max_tokens: int, may_quote: Callable[[str], bool]
) -> Steps[tuple[list[Plain], list[str]]]:
    """The memories nearest to the directive that both ends may read, best first, and a note for each failure."""
    found: list[tuple[float, Plain]] = []
    notes = []
    for collection in fleet.manifest.get("sections", {}).get("memory", {}).get("collections", []):
        name = collection["name"]
        spec = fleet.piece(f"@memory/{name}").spec
        is_shared = packet["from"] in spec["readers"] and packet["to"] in spec["readers"]
        if not is_shared or not (any(map(may_quote, collection["pieces"])) or fleet.store.size_of(spec["file"])):
            continue
        query = packet["directive"][:_MAX_QUERY_CHARACTERS]
        try:
            recall = yield from context.peer("memory")[name].recall(query, limit=_MAX_MEMORIES, max_tokens=max_tokens)
        except (FleetError, OSError) as error:
            context.invocation.require_open()
            # The message might name a private piece.
            is_unavailable = isinstance(error, MemoryUnavailableError)
            why = "the fleetstate command is not at hand" if is_unavailable else "recall failed"
            notes.append(f"No memories from {name}: {why}.")
            continue
        found += [
            (memory.score, {"collection": name, "id": memory.id, "text": memory.text})
            for memory in recall.results
            if memory.source is None or may_quote(memory.source.piece)
        ]
    found.sort(key=lambda scored: -scored[0])
    return [memory for _score, memory in found[:_MAX_MEMORIES]], notes
