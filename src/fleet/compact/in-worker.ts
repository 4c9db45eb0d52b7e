import { once } from "node:events";
import { Refusal } from "../../base/refusal.js";
import { startWorker } from "../../base/worker-thread.js";
import type { CompactJob, CompactOutcome } from "./compact.worker.js";
import type { Compaction } from "./compaction.js";

/** Compacts in a thread of its own. Aborting ends the thread, which is as safe as a kill. */
export async function compactInWorker(job: CompactJob, signal: AbortSignal): Promise<Compaction> {
  const worker = startWorker("compact", job);
  try {
    const [outcome] = (await once(worker, "message", { signal })) as [CompactOutcome];
    if ("failure" in outcome) throw new Refusal(outcome.failure);
    return outcome.compaction;
  } finally {
    void worker.terminate();
  }
}
