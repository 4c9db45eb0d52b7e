import { hashText } from "../hash-text.js";
import type { Step } from "../step.js";

/** One bucket fills a cache line, so that looking costs one trip to memory. */
const BUCKET_SIZE = 8;
const BUCKETS = 1 << 11;

/** Tells a line that repeats an event, in fixed memory. Each bucket keeps the latest ids that fell into it. */
export class SeenEvents {
  private readonly hashes = new Float64Array(BUCKETS * BUCKET_SIZE);
  private readonly filled = new Uint8Array(BUCKETS);

  isRepeat({ id, agent, run, type }: Step): boolean {
    if (id === undefined) return false;
    const { hashes } = this;
    const hash = typeof id === "number" ? id : hashText(`${id} ${agent} ${run} ${type}`);
    const bucket = hash & (BUCKETS - 1);
    const first = bucket * BUCKET_SIZE;
    for (let at = first; at < first + BUCKET_SIZE; at++) if (hashes[at] === hash) return true;
    hashes[first + (this.filled[bucket]!++ % BUCKET_SIZE)] = hash;
    return false;
  }
}
