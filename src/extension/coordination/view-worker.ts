import { type BirpcReturn, createBirpc } from "birpc";
import { channelTo, startWorker } from "../../base/worker-thread.js";
import type { ViewCalls, ViewEvents } from "../../fleet/views/views-protocol.js";

export type ViewWorker = BirpcReturn<ViewCalls, ViewEvents>;

/** `$close` ends the thread. */
export function startViewWorker(changed: () => void): ViewWorker {
  const thread = startWorker("views");
  const worker = createBirpc<ViewCalls, ViewEvents>(
    { changed },
    { ...channelTo(thread), off: () => void thread.terminate() },
  );
  thread.on("error", (error) => {
    worker.$close(error);
    changed();
  });
  return worker;
}

/** A write gets a thread of its own, so that closing the view does not cut it off. */
export async function inWorker<Answer>(work: (worker: ViewWorker) => Promise<Answer>): Promise<Answer> {
  const worker = startViewWorker(() => undefined);
  try {
    return await work(worker);
  } finally {
    worker.$close();
  }
}
