import { timed } from "../report.js";

export interface Contestant {
  /** Untimed, before each try. */
  prepare?: () => unknown;
  /** Gives a count, which must be the same for all, so that none wins by doing less. */
  work: () => number | Promise<number>;
}

/** Each contestant's best time in ms. They take turns, so that a busy spell on the machine hits them alike. */
export async function race(tries: number, contestants: Contestant[]): Promise<number[]> {
  const best = contestants.map(() => Infinity);
  const answers = new Set<number>();
  for (let attempt = 0; attempt < tries; attempt++) {
    for (const [index, { prepare, work }] of contestants.entries()) {
      await prepare?.();
      best[index] = Math.min(best[index]!, await timed(async () => answers.add(await work())));
    }
  }
  if (answers.size > 1) throw new Error(`The contestants disagree: ${[...answers].join(", ")}`);
  return best;
}
