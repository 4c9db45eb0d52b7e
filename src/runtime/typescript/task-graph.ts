import type { SortedTable } from "./sorted-table.js";
import type { StatusSettings } from "./tasks-settings.js";

/** Stands for no invocation, and no stamp. */
export const NONE = "-";

/** What the index holds of one task. All but its place and rank are hints: its file is the authority. */
export interface Entry {
  /** Its priority and then the offset of its definition, in hex, so that the first to be claimed sorts first. */
  rank: string;
  size: number;
  /** How many of its dependencies are not done. */
  waiting: number;
  /** Its place among the spec's statuses. */
  status: number;
  holder: string;
  /** That of the last doubt. Only a hint that answers it is believed. */
  stamp: string;
  /** While that doubt is unanswered, the invocation that raised it, or `?`. */
  doubter: string;
}

const PRIORITY_DIGITS = 16;
const OFFSET_DIGITS = 10;

export function rankOf(priority: number, offset: number): string {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(0 - priority);
  const bits = bytes.readBigUInt64BE();
  const ordered = bits >> 63n ? BigInt.asUintN(64, ~bits) : bits | (1n << 63n);
  return ordered.toString(16).padStart(PRIORITY_DIGITS, "0") + offsetText(offset);
}

export function offsetOf({ rank }: Entry): number {
  return parseInt(rank.slice(PRIORITY_DIGITS), 16);
}

function offsetText(offset: number): string {
  return offset.toString(16).padStart(OFFSET_DIGITS, "0");
}

/** The tasks, their dependencies and their queues, as keys of a table. docs/formats/sections.md lists them. */
export class TaskGraph {
  readonly table: SortedTable;
  private readonly statuses: readonly StatusSettings[];

  constructor(table: SortedTable, statuses: readonly StatusSettings[]) {
    this.table = table;
    this.statuses = statuses;
  }

  entry(key: string): Entry | undefined {
    const fields = this.table.get(`e ${key}`)?.split(" ");
    if (!fields) return undefined;
    const [rank = "", size, waiting, status, holder = NONE, stamp = NONE, doubter = NONE] = fields;
    return { rank, size: Number(size), waiting: Number(waiting), status: Number(status), holder, stamp, doubter };
  }

  keys(): string[] {
    return [...this.table.under("e ")];
  }

  update(key: string, before: Entry | undefined, after: Entry): void {
    const { rank, size, waiting, status, holder, stamp, doubter } = after;
    const [left, joined] = [before && this.queueOf(before), this.queueOf(after)];
    if (left !== joined && left) this.table.set(`${left} ${key}`, null);
    if (left !== joined && joined) this.table.set(`${joined} ${key}`, "");
    this.table.set(`e ${key}`, [rank, size, waiting, status, holder, stamp, doubter].join(" "));

    const step = Number(this.isDone(before)) - Number(this.isDone(after));
    if (step !== 0) for (const dependent of this.dependentsOf(key)) this.addWaiting(dependent, step);
  }

  link(key: string, dependency: string): void {
    if (this.dependsOn(key, dependency)) return;
    this.table.set(`d ${dependency} ${key}`, "");
    if (!this.isDone(this.entry(dependency))) this.addWaiting(key, 1);
  }

  dependsOn(key: string, dependency: string): boolean {
    return this.table.get(`d ${dependency} ${key}`) !== undefined;
  }

  /** Notes where in the catalogue a task was given more dependencies. */
  amend(key: string, offset: number, size: number): void {
    this.table.set(`a ${key} ${offsetText(offset)} ${size}`, "");
  }

  amendmentsOf(key: string): { offset: number; size: number }[] {
    return Array.from(this.table.under(`a ${key} `), (place) => ({
      offset: parseInt(place.slice(0, OFFSET_DIGITS), 16),
      size: Number(place.slice(OFFSET_DIGITS)),
    }));
  }

  /** The tasks through which `key` would come to wait for itself, starting with one of `dependencies`. */
  cycleThrough(key: string, dependencies: readonly string[]): string[] | undefined {
    if (dependencies.includes(key)) return [];
    // Only a task that waits for something can lead back, which spares a board that is added in reverse the search.
    const targets = new Set(dependencies.filter((each) => this.entry(each)));
    const waitsFor = new Map([[key, key]]);
    for (const [reached] of targets.size > 0 ? waitsFor : []) {
      if (targets.has(reached)) {
        const path: string[] = [];
        for (let step = reached; step !== key; step = waitsFor.get(step) ?? key) path.push(step);
        return path;
      }
      for (const dependent of this.dependentsOf(reached))
        if (!waitsFor.has(dependent)) waitsFor.set(dependent, reached);
    }
    return undefined;
  }

  /** The first in line among the free tasks of some statuses. */
  firstFree(statuses: readonly string[], isPassedOver: (key: string) => boolean): string | undefined {
    const keyIn = (place: string) => place.slice(place.indexOf(" ") + 1);
    let first: string | undefined;
    for (const [index, { name }] of this.statuses.entries()) {
      for (const place of statuses.includes(name) ? this.table.under(`q ${index} `) : []) {
        if (isPassedOver(keyIn(place))) continue;
        if (first === undefined || place < first) first = place;
        break;
      }
    }
    return first && keyIn(first);
  }

  /** The invocations that hold tasks (`h`), or whose doubts are unanswered (`u`). */
  invocations(queue: "h" | "u"): string[] {
    const found: string[] = [];
    for (let after = ""; ; after = `${found.at(-1)}!`) {
      const { value } = this.table.under(`${queue} `, after).next();
      if (value === undefined) return found;
      found.push(value.slice(0, value.indexOf(" ")));
    }
  }

  keysOf(queue: "h" | "u", invocation: string): string[] {
    return [...this.table.under(`${queue} ${invocation} `)];
  }

  private dependentsOf(key: string): string[] {
    return [...this.table.under(`d ${key} `)];
  }

  private addWaiting(key: string, step: number): void {
    const entry = this.entry(key);
    if (entry) this.update(key, entry, { ...entry, waiting: entry.waiting + step });
  }

  private isDone(entry: Entry | undefined): boolean {
    return entry !== undefined && this.statuses[entry.status]?.kind === "done";
  }

  private queueOf({ rank, waiting, status, holder, doubter }: Entry): string | undefined {
    if (doubter !== NONE) return `u ${doubter}`;
    if (holder !== NONE) return `h ${holder}`;
    const kind = this.statuses[status]?.kind;
    return kind === "review" || (kind === "ready" && waiting === 0) ? `q ${status} ${rank}` : undefined;
  }
}
