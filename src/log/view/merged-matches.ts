import type { RowRef } from "../log-types.js";
import { countWhile } from "../bisection.js";
import type { MatchList, MatchOrder, Selection } from "./match-list.js";

/** The state of the merge at one position, from which a page is counted and merging can be done again. */
interface Checkpoint {
  /** How many of each log's matches come before it. */
  taken: number[];
  /** The latest time before it. */
  latest: number;
}

/**
 * Several logs' matches, merged by time. Each log keeps its own order, also where its clock goes back, and a row with
 * no time stays behind the one before it. So all that has to be kept is which log each match comes from.
 */
export class MergedMatches implements MatchOrder {
  length = 0;
  private lists: readonly MatchList[] = [];
  private logs = new Uint16Array(1024);
  private checkpoints: Checkpoint[] = [];

  private get spacing(): number {
    return Math.max(4096, this.lists.length * 16);
  }

  /** Takes the same logs' lists, changed only near their ends. True if a match that was merged before has moved. */
  update(lists: readonly MatchList[]): boolean {
    const before = this.length;
    const resumed = this.rewind(lists);
    const from = this.length;
    const undone = this.logs.slice(from, before);
    this.lists = lists;
    this.merge(resumed);
    return this.length < before || undone.some((log, index) => this.logs[from + index] !== log);
  }

  *slice(from: number, until: number): Generator<Selection> {
    const end = Math.min(until, this.length);
    if (from >= end) return;
    const checkpoint = Math.floor(from / this.spacing);
    const positions = [...this.checkpoints[checkpoint]!.taken];
    for (let at = checkpoint * this.spacing; at < from; at++) positions[this.logs[at]!]!++;
    for (let at = from; at < end;) {
      const log = this.logs[at]!;
      const first = positions[log]!;
      for (; at < end && this.logs[at] === log; at++) positions[log]!++;
      yield* this.lists[log]!.slice(first, positions[log]!);
    }
  }

  positionOf(row: RowRef): number | undefined {
    for (const [log, list] of this.lists.entries()) {
      const wanted = list.positionOf(row);
      if (wanted === undefined) continue;
      const checkpoint =
        countWhile(this.checkpoints.length, (index) => this.checkpoints[index]!.taken[log]! <= wanted) - 1;
      let position = this.checkpoints[checkpoint]!.taken[log]!;
      for (let at = checkpoint * this.spacing; at < this.length; at++) {
        if (this.logs[at] === log && position++ === wanted) return at;
      }
    }
    return undefined;
  }

  /** Undoes the merge back to a checkpoint that comes before all new matches. */
  private rewind(lists: readonly MatchList[]): Checkpoint {
    const unchanged = lists.map((list, log) => commonLength(list, this.lists[log]));
    const earliestNew = Math.min(...lists.map((list, log) => timeAt(list, unchanged[log]!)));
    const index = this.checkpoints.findLastIndex(
      ({ taken, latest }) => latest < earliestNew && taken.every((count, log) => count <= unchanged[log]!),
    );
    const [checkpoint] = this.checkpoints.splice(Math.max(0, index));
    this.length = this.checkpoints.length * this.spacing;
    return checkpoint ?? { taken: lists.map(() => 0), latest: -Infinity };
  }

  private merge({ taken, latest }: Checkpoint): void {
    const { lists, spacing } = this;
    const total = lists.reduce((sum, list) => sum + list.length, 0);
    if (total > this.logs.length) {
      const larger = new Uint16Array(Math.ceil(total * 1.25));
      larger.set(this.logs);
      this.logs = larger;
    }
    const times = lists.map((list, log) => timeAt(list, taken[log]!));
    const isBefore = (a: number, b: number): boolean => times[a]! < times[b]! || (times[a] === times[b] && a < b);
    // The log whose turn is next stands last.
    const queue = [...lists.keys()].filter((log) => times[log] !== Infinity).sort((a, b) => (isBefore(a, b) ? 1 : -1));
    while (queue.length > 0) {
      const log = queue.pop()!;
      if (this.length % spacing === 0) this.checkpoints.push({ taken: [...taken], latest });
      latest = Math.max(latest, times[log]!);
      this.logs[this.length++] = log;
      times[log] = timeAt(lists[log]!, ++taken[log]!);
      if (times[log] === Infinity) continue;
      let place = queue.length;
      for (; place > 0 && isBefore(queue[place - 1]!, log); place--) queue[place] = queue[place - 1]!;
      queue[place] = log;
    }
  }
}

/** The matches of these logs in the order that they are shown, whatever happens to the logs later. */
export function inOrder(lists: readonly MatchList[]): MatchOrder {
  if (lists.length === 1) return lists[0]!;
  const merged = new MergedMatches();
  merged.update(lists);
  return merged;
}

/** -Infinity for a row with no time, which is therefore next at once, and Infinity past the end. */
function timeAt(list: MatchList, position: number): number {
  if (position >= list.length) return Infinity;
  const index = list.selectionAt(position);
  const { block, rows } = list.selections[index]!;
  const time = block.columns.times[rows[position - list.starts[index]!]!]!;
  return Number.isNaN(time) ? -Infinity : time;
}

function commonLength(list: MatchList, before: MatchList | undefined): number {
  const changed = list.selections.findIndex(({ block }, index) => before?.selections[index]?.block !== block);
  if (changed < 0) return list.length;
  const [now, then] = [list.selections[changed]!, before?.selections[changed]];
  // A last block that was built again begins with the rows that it had.
  const isSame = (index: number): boolean =>
    now.file === then?.file &&
    now.block.offsetOf(now.rows[index]!) === then.block.offsetOf(then.rows[index]!) &&
    now.block.kindOf(now.rows[index]!) === then.block.kindOf(then.rows[index]!);
  return list.starts[changed]! + countWhile(Math.min(now.rows.length, then?.rows.length ?? 0), isSame);
}
