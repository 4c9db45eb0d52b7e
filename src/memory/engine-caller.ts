import type { ToolCaller } from "../runtime/typescript/mcp-child.js";
import type { RecallOptions } from "../runtime/typescript/memory-types.js";
import type { Reader } from "./collections.js";
import type { MemoryEngine } from "./memory-engine.js";

/** Answers the runtime's `memory_recall` in this process, so that `me.memory.NAME.recall` starts no child. */
export function engineCaller(engine: () => MemoryEngine, reader: Reader, patienceMs?: number): ToolCaller {
  return {
    call(_tool, args, { signal }) {
      const { collection, query, ...options } = args as RecallOptions & { collection: string; query: string };
      return engine().recall(collection, query, options, reader, { signal, patienceMs });
    },
  };
}
