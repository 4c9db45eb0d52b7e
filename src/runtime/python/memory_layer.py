from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

from .layer import Layer, LayerContext, LayerFleet
from .mcp_child import McpChildren
from .memory_api import AsyncMemoryCollection, MemoryCollection
from .memory_core import MemoryCore, MemoryIds


class MemoryLayer(Layer):
    """Its core has one `MemoryCore` for each collection, by name."""

    def __init__(self, settings: Any, fleet: LayerFleet) -> None:
        super().__init__(settings, fleet)
        self._children = McpChildren(fleet.manifest, fleet.root, fleet.spec_folder)
        self._attributes: dict[str, str] = {each["name"]: each["attribute"] for each in settings["collections"]}
        self._ids = {name: MemoryIds(fleet.store, fleet.piece(f"@memory/{name}")) for name in self._attributes}

    def enter(self, context: LayerContext) -> dict[str, MemoryCore]:
        return {
            name: MemoryCore(name, context.address(f"@memory/{name}"), ids, self._children)
            for name, ids in self._ids.items()
        }

    def members(self, cores: Mapping[str, MemoryCore]) -> Mapping[str, object]:
        return self._members(cores, MemoryCollection)

    def async_members(self, cores: Mapping[str, MemoryCore]) -> Mapping[str, object]:
        return self._members(cores, AsyncMemoryCollection)

    def _members(self, cores: Mapping[str, MemoryCore], face: Callable[[MemoryCore], object]) -> Mapping[str, object]:
        return {"memory": SimpleNamespace(**{self._attributes[name]: face(core) for name, core in cores.items()})}
