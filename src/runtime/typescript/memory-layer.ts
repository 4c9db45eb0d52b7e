import type { Layer } from "./layer.js";
import { McpChildren } from "./mcp-child.js";
import { memoryCollection, MemoryIds } from "./memory-collection.js";
import { memoryPiece } from "./memory-record.js";
import type { MemoryCollection, MemorySettings } from "./memory-types.js";

export const memoryLayer: Layer<MemorySettings, { memory: Record<string, MemoryCollection> }> = {
  name: "memory",
  open({ collections }, fleet) {
    const tools = fleet.tools ?? new McpChildren(fleet);
    const known = collections.map(({ name }) => ({
      name,
      ids: new MemoryIds(fleet.store, fleet.type(memoryPiece(name))),
    }));
    return {
      members(context) {
        // With no prototype, a collection may be called `constructor`.
        const memory = Object.create(null) as Record<string, MemoryCollection>;
        for (const { name, ids } of known)
          memory[name] = memoryCollection(name, context.address(memoryPiece(name)), ids, tools);
        return { memory };
      },
    };
  },
};
