import type { LogEntry } from "../dialect/log-event.js";
import { NAME_ROLES, type NameRole, ROLES } from "../log-types.js";
import {
  type BlockData,
  type BlockHeader,
  type Columns,
  columnsIn,
  Flag,
  flagsOf,
  NOT_EVENT,
  ROW_BYTES,
} from "./block.js";

/** Gathers rows in columns that it borrows, and packs them into a block of the right size. */
export class BlockBuilder {
  count = 0;
  zoneless = false;
  /** By id. */
  readonly names = { agent: [""], run: [""], type: [""] };
  private readonly ids = { agent: new Map([["", 0]]), run: new Map([["", 0]]), type: new Map([["", 0]]) };
  private readonly sources = ROLES.map(() => new Map<string, number>());

  /** Lines are counted from 0 at `start`. */
  constructor(
    readonly columns: Columns,
    readonly start: number,
  ) {}

  idOf(role: NameRole, name = ""): number {
    const ids = this.ids[role];
    const known = ids.get(name);
    if (known !== undefined) return known;
    ids.set(name, ids.size);
    return this.names[role].push(name) - 1;
  }

  /** `role` is an index into `ROLES`. */
  countSource(role: number, path: string, events: number): void {
    const counts = this.sources[role]!;
    if (counts.has(path) || counts.size < 64) counts.set(path, (counts.get(path) ?? 0) + events);
  }

  add(entry: LogEntry): void {
    const { columns } = this;
    const row = this.count++;
    const event = entry.kind === "event" ? entry : undefined;
    columns.offsets[row] = entry.offset - this.start;
    columns.lines[row] = entry.line;
    columns.times[row] = event?.time ?? NaN;
    columns.flags[row] = entry.kind === "event" ? flagsOf(entry) : Flag[entry.kind];
    for (const role of NAME_ROLES) columns[role][row] = this.idOf(role, event?.[role]);
    this.zoneless ||= event?.zoneless === true;
    event?.sources.forEach((field, role) => field && this.countSource(role, field.path, 1));
  }

  finish(end: number, lineBreaks: number): BlockData {
    const { count, start, zoneless } = this;
    const names = NAME_ROLES.map((role) => Buffer.from(JSON.stringify(this.names[role])));
    const packed = Buffer.concat(names);
    const buffer = new ArrayBuffer(count * ROW_BYTES + packed.length);
    new Uint8Array(buffer).set(packed, count * ROW_BYTES);
    const columns = columnsIn(buffer, count);
    for (const name of Object.keys(columns) as (keyof Columns)[])
      columns[name].set(this.columns[name].subarray(0, count));

    const [time = [], agent = [], run = [], type = []] = this.sources.map((counts) => [...counts]);
    const nameBytes = { agent: names[0]!.length, run: names[1]!.length, type: names[2]!.length };
    const sources = { time, agent, run, type };
    return { header: { start, end, lineBreaks, zoneless, sources, nameBytes, ...totalsOf(columns) }, buffer };
  }
}

type Totals = Pick<BlockHeader, "count" | "unreadable" | "failures" | "untimed" | "first" | "last">;

export function totalsOf({ times, flags }: Pick<Columns, "times" | "flags">): Totals {
  const span = Float64Array.of(Infinity, -Infinity);
  const timed = widenSpan(span, times);
  const unreadable = countFlagged(flags, NOT_EVENT);
  const failures = countFlagged(flags, Flag.failure);
  const [first, last] = timed > 0 ? [span[0]!, span[1]!] : [null, null];
  return { count: times.length, unreadable, failures, untimed: times.length - unreadable - timed, first, last };
}

// These loops stand alone, since V8 optimises a small function sooner and at less cost.

/** Gives the number of times that are not NaN. */
function widenSpan(span: Float64Array, times: Float64Array): number {
  let timed = 0;
  for (let row = 0; row < times.length; row++) {
    const time = times[row]!;
    if (time < span[0]!) span[0] = time;
    if (time > span[1]!) span[1] = time;
    if (time >= span[0]!) timed++;
  }
  return timed;
}

function countFlagged(flags: Uint8Array, mask: number): number {
  let count = 0;
  for (let row = 0; row < flags.length; row++) if (flags[row]! & mask) count++;
  return count;
}
