import { OPERATOR_AGENT } from "../runtime/typescript/event.js";
import type { Surroundings } from "../runtime/typescript/layer.js";
import type { RecallOptions } from "../runtime/typescript/memory-types.js";
import type { MemoryEngine } from "./memory-engine.js";

/** The `tools` of `openManifest`, with which `me.memory.NAME.recall` asks this engine and starts no process. */
export function engineTools(engine: MemoryEngine, patienceMs?: number): NonNullable<Surroundings["tools"]> {
  return {
    of: (agent) => ({
      call(_tool, args, { signal }) {
        const { collection, query, ...options } = args as RecallOptions & { collection: string; query: string };
        const reader = agent === OPERATOR_AGENT ? "operator" : { agent };
        return engine.recall(collection, query, options, reader, { signal, patienceMs });
      },
    }),
  };
}
