import type { NameRole, Role, RowKind } from "../log-types.js";
import type { Meaning } from "../meaning.js";

export const Flag = { unreadable: 1, oversized: 2, failure: 4, start: 8, end: 16, fail: 32 } as const;
export const NOT_EVENT = Flag.unreadable | Flag.oversized;

/** So that a row's number, and the id of a name, fit 16 bits. */
export const MAX_BLOCK_ROWS = 0xffff;
/** An offset, a line, a time, three names and the flags. */
export const ROW_BYTES = 4 + 4 + 8 + 3 * 2 + 1;
/** A longer list of names stays packed, so that a field with a new value in every event costs only its bytes. */
const MAX_UNPACKED_BYTES = 16 << 10;

export interface BlockHeader {
  /** The bytes of the file that it covers. */
  start: number;
  end: number;
  lineBreaks: number;
  count: number;
  unreadable: number;
  failures: number;
  zoneless: boolean;
  /** Events with no time. */
  untimed: number;
  first: number | null;
  last: number | null;
  /** How many events took each role from which field. */
  sources: Record<Role, [path: string, count: number][]>;
  nameBytes: Record<NameRole, number>;
}

/** A block as it goes between threads and to the cache. */
export interface BlockData {
  header: BlockHeader;
  buffer: ArrayBuffer;
}

/** A block that is still in the cache's file. */
export interface StoredBlock {
  header: BlockHeader;
  bytes: number;
  read(start: number, length: number): ArrayBuffer;
}

export interface Columns {
  /** NaN: none. */
  times: Float64Array;
  /** From the block's start. A row runs up to the next one. */
  offsets: Uint32Array;
  /** Line breaks since the block's start. */
  lines: Uint32Array;
  /** Indexes into the block's names. */
  agent: Uint16Array;
  run: Uint16Array;
  type: Uint16Array;
  flags: Uint8Array;
}

/** The columns lie one after another. These are their starts, in bytes for each row. */
export const COLUMN_STARTS = { times: 0, offsets: 8, lines: 12, agent: 16, run: 18, type: 20, flags: 22 };

export function columnsIn(buffer: ArrayBufferLike, rows: number, start = 0): Columns {
  const startOf = (column: keyof Columns): number => start + COLUMN_STARTS[column] * rows;
  return {
    times: new Float64Array(buffer, startOf("times"), rows),
    offsets: new Uint32Array(buffer, startOf("offsets"), rows),
    lines: new Uint32Array(buffer, startOf("lines"), rows),
    agent: new Uint16Array(buffer, startOf("agent"), rows),
    run: new Uint16Array(buffer, startOf("run"), rows),
    type: new Uint16Array(buffer, startOf("type"), rows),
    flags: new Uint8Array(buffer, startOf("flags"), rows),
  };
}

/** Columns that are each read when first used. Counting one agent's events needs 2 bytes of a row's 23. */
class StoredColumns implements Columns {
  private readonly loaded: Partial<Columns> = {};

  constructor(private readonly stored: StoredBlock) {}

  get times(): Float64Array {
    return (this.loaded.times ??= new Float64Array(this.read("times", 8)));
  }

  get offsets(): Uint32Array {
    return (this.loaded.offsets ??= new Uint32Array(this.read("offsets", 4)));
  }

  get lines(): Uint32Array {
    return (this.loaded.lines ??= new Uint32Array(this.read("lines", 4)));
  }

  get agent(): Uint16Array {
    return (this.loaded.agent ??= new Uint16Array(this.read("agent", 2)));
  }

  get run(): Uint16Array {
    return (this.loaded.run ??= new Uint16Array(this.read("run", 2)));
  }

  get type(): Uint16Array {
    return (this.loaded.type ??= new Uint16Array(this.read("type", 2)));
  }

  get flags(): Uint8Array {
    return (this.loaded.flags ??= new Uint8Array(this.read("flags", 1)));
  }

  private read(column: keyof Columns, rowBytes: number): ArrayBuffer {
    const rows = this.stored.header.count;
    return this.stored.read(COLUMN_STARTS[column] * rows, rowBytes * rows);
  }
}

export function flagsOf({ lifecycle, failure }: Meaning): number {
  return (lifecycle ? Flag[lifecycle] : 0) | (failure ? Flag.failure : 0);
}

function countIds(ids: Uint16Array, distinct: number): Uint16Array {
  const counts = new Uint16Array(distinct);
  for (let row = 0; row < ids.length; row++) counts[ids[row]!]!++;
  return counts;
}

/**
 * The index of a stretch of one file. It never changes and needs no other block, so blocks can be built on several
 * threads, and what a query finds in one can be kept.
 */
export class Block {
  readonly header: BlockHeader;
  readonly columns: Columns;
  private readonly unpacked: Partial<Record<NameRole, string[]>> = {};
  private readonly tallies: Partial<Record<NameRole, Uint16Array>> = {};

  constructor(
    private readonly data: BlockData | StoredBlock,
    readonly firstLine: number,
  ) {
    this.header = data.header;
    this.columns = "buffer" in data ? columnsIn(data.buffer, data.header.count) : new StoredColumns(data);
  }

  get bytes(): number {
    return "buffer" in this.data ? this.data.buffer.byteLength : this.data.bytes;
  }

  get buffer(): ArrayBuffer {
    return "buffer" in this.data ? this.data.buffer : this.data.read(0, this.data.bytes);
  }

  /** The names that this block's ids stand for. The first is empty, and means none. */
  names(role: NameRole): string[] {
    const known = this.unpacked[role];
    if (known) return known;
    const { count, nameBytes } = this.header;
    const before = { agent: 0, run: nameBytes.agent, type: nameBytes.agent + nameBytes.run }[role];
    const [start, length] = [count * ROW_BYTES + before, nameBytes[role]];
    const { data } = this;
    const packed = "buffer" in data ? Buffer.from(data.buffer, start, length) : Buffer.from(data.read(start, length));
    const names = JSON.parse(packed.toString()) as string[];
    if (packed.length <= MAX_UNPACKED_BYTES) this.unpacked[role] = names;
    return names;
  }

  /** How many rows have each of those names. It is kept, so that counting matches and facets need not visit rows. */
  tally(role: NameRole): Uint16Array {
    return (this.tallies[role] ??= countIds(this.columns[role], this.names(role).length));
  }

  kindOf(row: number): RowKind {
    const flags = this.columns.flags[row]!;
    return flags & Flag.oversized ? "oversized" : flags & Flag.unreadable ? "unreadable" : "event";
  }

  /** The offset in the file of a row, or of the block's end for the row after the last. */
  offsetOf(row: number): number {
    return row < this.header.count ? this.header.start + this.columns.offsets[row]! : this.header.end;
  }
}
