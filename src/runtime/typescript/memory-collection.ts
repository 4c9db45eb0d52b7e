import { randomUUID } from "node:crypto";
import { StateValidationError } from "./errors.js";
import type { Surroundings } from "./layer.js";
import { requireId, requireMemory, requireRecall, timeOf } from "./memory-input.js";
import { endedBy, type MemoryRecord } from "./memory-record.js";
import {
  DEFAULT_IMPORTANCE,
  MEMORY_FORMAT,
  type MemoryCollection,
  type Recall,
  type RecallAnswer,
} from "./memory-types.js";
import { type Address, requireRight } from "./piece-reader.js";
import type { PieceType } from "./piece-type.js";
import { RecordFollower } from "./record-follower.js";
import { appendRecord } from "./record-piece.js";
import type { Store } from "./store.js";
import { letOthersRun } from "./turns.js";

/** Which memories a file has had. Only `forget` and `supersedes` ask, so a plain `remember` never reads the file. */
export class MemoryIds {
  private readonly follower: RecordFollower<MemoryRecord>;
  private readonly states = new Map<string, "live" | "ended">();

  constructor(store: Store, type: PieceType) {
    this.follower = new RecordFollower(store, {
      path: type.spec.file,
      type,
      format: MEMORY_FORMAT,
      onCorrupt: () => undefined,
    });
  }

  stateOf(id: string): "live" | "ended" | undefined {
    const { reset, records } = this.follower.next();
    if (reset) this.states.clear();
    for (const record of records) {
      if (record.id !== undefined && !this.states.has(record.id)) this.states.set(record.id, "live");
      for (const ended of endedBy(record)) this.states.set(ended, "ended");
    }
    return this.states.get(id);
  }
}

export function memoryCollection(
  collection: string,
  address: Address,
  ids: MemoryIds,
  tools: NonNullable<Surroundings["tools"]>,
): MemoryCollection {
  const { invocation } = address;
  const { agent, run } = invocation.author;
  const signature = () => ({ agent, run, time: new Date().toISOString() });

  async function append(record: MemoryRecord, event: string, payload: object): Promise<void> {
    appendRecord(address, { format: MEMORY_FORMAT, ...record });
    invocation.logChange(address.type.spec.file, event, { collection, ...payload });
    await letOthersRun();
  }

  return {
    async remember(text, options = {}) {
      requireRight(address, "write");
      requireMemory(collection, text, options);
      const { tags = [], importance = DEFAULT_IMPORTANCE, supersedes = [] } = options;
      const replaced = [...new Set([supersedes].flat())];
      if (replaced.some((id) => !ids.stateOf(id))) {
        const problem = { path: ["supersedes"], message: "has an id that no memory of this collection has had" };
        throw new StateValidationError(`a memory of ${collection}`, [problem]);
      }
      const id = randomUUID();
      const ending = replaced.length > 0 && { supersedes: replaced };
      const record = { id, text, ...signature(), tags: [...new Set(tags)], importance, ...ending };
      await append(record, "memory_remembered", { id, ...ending });
      return id;
    },

    async forget(id) {
      requireRight(address, "write");
      requireId(collection, id);
      if (ids.stateOf(id) !== "live") return false;
      await append({ forgets: id, ...signature() }, "memory_forgotten", { id });
      return true;
    },

    async recall(query, options = {}) {
      requireRight(address, "read");
      requireRecall(collection, query, options);
      const times = (["after", "before"] as const)
        .filter((key) => options[key] !== undefined)
        .map((key) => [key, new Date(timeOf(options[key])).toISOString()] as const);
      const args = { collection, query, ...options, ...Object.fromEntries(times) };
      const answer = await tools.of(agent).call("memory_recall", args, { run, signal: invocation.signal });
      const recall = recallOf(answer as RecallAnswer);
      invocation.requireOpen();
      // The log is open to agents that may not read the collection, so it gets ids, and neither texts nor the query.
      invocation.log("memory_recalled", { collection, ids: recall.map(({ id }) => id), mode: recall.mode });
      return recall;
    },
  };
}

/** `results` is not enumerable, or printing a recall would show each memory twice. */
function recallOf({ results, mode, notice }: RecallAnswer): Recall {
  const recall = Object.assign([...results], { mode }, notice !== undefined && { notice });
  return Object.defineProperty(recall, "results", { value: results }) as Recall;
}
