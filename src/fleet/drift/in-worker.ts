import { once } from "node:events";
import { Refusal } from "../../base/refusal.js";
import { startWorker } from "../../base/worker-thread.js";
import type { Jobs, Outcome } from "./design.worker.js";

/** Does one job in a thread of its own. Ending the thread stops even a pattern that would match for ever. */
export async function inWorker<Name extends keyof Jobs>(
  name: Name,
  input: Parameters<Jobs[Name]>[0],
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  signal?.throwIfAborted();
  const worker = startWorker("design", { name, input });
  try {
    const [outcome] = (await once(worker, "message", { signal })) as [Outcome];
    if ("failure" in outcome) throw new Refusal(outcome.failure);
    return outcome.value as Awaited<ReturnType<Jobs[Name]>>;
  } finally {
    void worker.terminate();
  }
}
