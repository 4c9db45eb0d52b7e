import type { LiveInvocation } from "./live-invocation.js";
import type { Recall } from "./memory-types.js";

/** The log is open to agents that may not read the collection, so it gets ids, and neither texts nor the query. */
export function logRecall(invocation: Pick<LiveInvocation, "log">, collection: string, recall: Recall): void {
  invocation.log("memory_recalled", { collection, ids: recall.results.map(({ id }) => id), mode: recall.mode });
}
