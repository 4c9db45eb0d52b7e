import { hashText } from "../hash-text.js";
import type { Step } from "../step.js";

/** A repeat is recognised if at most this many events lie between the two lines. */
const REMEMBERED = 1 << 16;
const SLOTS = REMEMBERED * 2;
/** Shorter ids are counters, which each agent or run may keep for itself. */
const UNIQUE_LENGTH = 16;

/** Tells a line that repeats an event, in fixed memory: two hash tables, of which the older is dropped in turn. */
export class SeenEvents {
  private newer = new Float64Array(SLOTS);
  private older = new Float64Array(SLOTS);
  private count = 0;

  isRepeat({ id, agent, run, type }: Step): boolean {
    if (id === undefined) return false;
    const hash = hashText(id.length >= UNIQUE_LENGTH ? id : `${id} ${agent} ${run} ${type}`);
    const slot = slotOf(this.newer, hash);
    if (this.newer[slot] === hash || this.older[slotOf(this.older, hash)] === hash) return true;
    this.newer[slot] = hash;
    if (++this.count === REMEMBERED) {
      [this.newer, this.older] = [this.older.fill(0), this.newer];
      this.count = 0;
    }
    return false;
  }
}

/** Where the hash is, or else where it would go. */
function slotOf(table: Float64Array, hash: number): number {
  let slot = hash & (SLOTS - 1);
  while (table[slot] !== 0 && table[slot] !== hash) slot = (slot + 1) & (SLOTS - 1);
  return slot;
}
