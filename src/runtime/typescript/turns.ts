import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

const LONGEST_RUN_MS = 25;
/** After a commit this slow, the next waits a tenth as long, or a loop of them would starve other processes. */
const SLOW_COMMIT_MS = 20;

let lastPause = 0;
const queues = new Map<string, Promise<unknown>>();

/** Uncontended calls finish without the event loop, so a loop of them would starve timers and signals but for this. */
export async function letOthersRun(): Promise<void> {
  if (performance.now() - lastPause < LONGEST_RUN_MS) return;
  await nextTurn();
  lastPause = performance.now();
}

/** Runs this process's commits to one file one at a time, in the order in which they were asked for. */
export function inTurn<T>(file: string, commit: () => Promise<T>, busyMs: () => number): Promise<T> {
  const result = (queues.get(file) ?? Promise.resolve()).then(letOthersRun).then(commit);
  const rest = async () => {
    if (busyMs() > SLOW_COMMIT_MS) await sleep(busyMs() / 10);
    if (queues.get(file) === tail) queues.delete(file);
  };
  const tail: Promise<void> = result.then(rest, rest);
  queues.set(file, tail);
  return result;
}

/** Runs synchronous work at once, for a call whose errors must come as a rejection. */
export function promised<T>(work: () => T): Promise<T> {
  return new Promise((resolve) => resolve(work()));
}
