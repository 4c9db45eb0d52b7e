import { crc32 } from "node:zlib";
import { contentHash } from "./content-hash.js";
import { worked } from "./file-calls.js";
import { isObject } from "./json-value.js";
import type { FactPattern } from "./knowledge-api.js";
import { keyFor, keysFor, slotKey } from "./knowledge-keys.js";
import { KNOWLEDGE_FORMAT } from "./knowledge-settings.js";
import { listIn, type Operation } from "./knowledge-slot.js";
import { FLEET_FOLDER } from "./layout.js";
import { type Cursor, linesAfter, START } from "./line-cursor.js";
import { countLines, lineEnd, type RecordFile, recordIn } from "./record-lines.js";
import { SortedTable } from "./sorted-table.js";
import type { Store, Stretch } from "./store.js";
import { isUtf16 } from "./text-encoding.js";

const FORMAT = "knowledge-index 1";
const HEADER = new RegExp(`^${FORMAT} (\\d{1,15}) (\\d{1,10})\n`);
/** Every lookup reads the lines of a newer format, since they may bear on anything. */
const NEWER_KEY = 0;
const SEAL_BYTES = 256;
/** The table is saved when this many lines have come since, or more for a large one, so that saving stays cheap. */
const LINES_BETWEEN_SAVES = 32;
const TABLE_BYTES_PER_LINE = 16 * 1024;

/** Where the lines of the knowledge file are, by key. The saved table counts only for the bytes that it was made from. */
export class KnowledgeIndex {
  private readonly store: Store;
  private readonly file: RecordFile;
  private readonly tablePath: string;
  private table = new SortedTable();
  private cursor: Cursor = START;
  private seen: Stretch | undefined;
  /** The bytes that the saved table was checked against. Lines are taken from here, so no edit can move them. */
  private checked: Buffer = Buffer.alloc(0);
  /** The lines after those, by offset. */
  private readonly later = new Map<number, Buffer>();
  private readonly operations = new Map<number, Operation | undefined>();
  /** The offsets that the table lacks, by key. */
  private readonly unsaved = new Map<string, string[]>();
  private unsavedLines = 0;

  constructor(store: Store, file: RecordFile) {
    this.store = store;
    this.file = file;
    this.tablePath = `${FLEET_FOLDER}/index/${contentHash(file.path)}`;
  }

  get size(): number {
    return this.cursor.offset;
  }

  /** Takes in what is new, and saves the table if that is due. False if the file is absent or is UTF-16. */
  refresh(): boolean {
    const [before, now] = [this.seen, this.store.readFrom(this.file.path, Infinity)];
    const isSameFile = before && now?.identity === before.identity;
    if (isSameFile && now.size === before.size && now.modified === before.modified) return true;
    this.seen = undefined;
    if (!(isSameFile && now.size > before.size && this.readOn())) {
      const content = this.store.readPart(this.file.path, 0);
      if (!content || isUtf16(content)) return false;
      this.startFrom(this.saved(content));
      while (!this.readOn()) this.startFrom(undefined);
    }
    if (this.unsavedLines >= Math.max(LINES_BETWEEN_SAVES, this.table.length / TABLE_BYTES_PER_LINE)) this.save();
    this.seen = now;
    return true;
  }

  /** In order, all that bears on the facts that match. Undefined if a pattern names no part, or over `most` lines have it. */
  operationsFor(pattern: FactPattern, most: number): Operation[] | undefined {
    const [shortest] = keysFor(pattern)
      .map((key) => this.listOf(hex(key)))
      .sort((a, b) => a.length - b.length);
    if (shortest === undefined) return undefined;
    const offsets = new Set(offsetsIn(shortest));
    if (offsets.size > most) return undefined;
    const found = () => [...offsets].sort((a, b) => a - b).flatMap((offset) => this.operationAt(offset) ?? []);
    const include = (keys: number[]) => {
      for (const key of new Set(keys)) for (const offset of offsetsIn(this.listOf(hex(key)))) offsets.add(offset);
    };
    include([NEWER_KEY, ...found().map(slotKey)]);
    // A line of another slot may have had an id first, or be what a retraction names.
    include(found().flatMap(({ id, fact = id }) => [keyFor("id", id), keyFor("id", fact)]));
    return found();
  }

  private listOf(key: string): string {
    return (this.table.get(key) ?? "") + (this.unsaved.get(key)?.join("") ?? "");
  }

  private operationAt(offset: number): Operation | undefined {
    if (!this.operations.has(offset)) {
      const bytes = this.later.get(offset) ?? this.checked.subarray(offset, lineEnd(this.checked, offset));
      const line = () => countLines(this.store.readPart(this.file.path, 0, offset) ?? Buffer.alloc(0)) + 1;
      this.operations.set(offset, recordIn(this.file, bytes, line) as Operation | undefined);
    }
    return this.operations.get(offset);
  }

  /** False if the file was rewritten. */
  private readOn(): boolean {
    const read = linesAfter(this.store, this.file.path, this.cursor);
    if (!read) return false;
    for (const { offset, bytes } of read.lines) {
      const place = ` ${offset.toString(16)}`;
      this.later.set(offset, bytes);
      const record = glance(bytes);
      const isNewer = typeof record["format"] === "number" && record["format"] > KNOWLEDGE_FORMAT;
      for (const key of isNewer ? [NEWER_KEY] : keysFor(record)) listIn(this.unsaved, hex(key)).push(place);
    }
    this.unsavedLines += read.lines.length;
    this.cursor = read.cursor;
    return true;
  }

  private saved(content: Buffer): Saved | undefined {
    let bytes = Buffer.alloc(0) as Buffer;
    worked(() => (bytes = this.store.readPart(this.tablePath, 0) ?? bytes));
    const header = HEADER.exec(bytes.toString("latin1", 0, lineEnd(bytes, 0) + 1));
    if (!header) return undefined;
    const [checked, table] = [content.subarray(0, Number(header[1])), bytes.subarray(header[0].length)];
    const sum = crc32(checked);
    return crc32(table, sum) === Number(header[2]) ? { checked, sum, lines: table.toString("latin1") } : undefined;
  }

  private startFrom(saved: Saved | undefined): void {
    const { checked, sum, lines } = saved ?? { checked: Buffer.alloc(0), sum: 0, lines: "" };
    this.table = new SortedTable(lines);
    this.checked = checked;
    this.cursor = { offset: checked.length, seal: checked.subarray(-SEAL_BYTES).toString("hex"), sum };
    for (const each of [this.later, this.operations, this.unsaved]) each.clear();
    this.unsavedLines = 0;
  }

  private save(): void {
    const lists = [...this.unsaved.keys()].sort().map((key) => [key, this.listOf(key)] as const);
    if (this.table.length === 0) this.table = new SortedTable(lists.map(([key, list]) => `${key}\t${list}\n`).join(""));
    else for (const [key, list] of lists) this.table.set(key, list);
    this.unsaved.clear();
    this.unsavedLines = 0;
    const table = Buffer.from(this.table.merged(), "latin1");
    const header = Buffer.from(`${FORMAT} ${this.cursor.offset} ${crc32(table, this.cursor.sum)}\n`);
    worked(() => this.store.putCache(this.tablePath, Buffer.concat([header, table])));
  }
}

interface Saved {
  checked: Buffer;
  sum: number;
  lines: string;
}

function hex(key: number): string {
  return key.toString(16).padStart(8, "0");
}

function offsetsIn(list: string): number[] {
  return list.split(" ").flatMap((digits) => (digits ? parseInt(digits, 16) : []));
}

/** A line's members, unchecked. */
function glance(line: Buffer): Record<string, unknown> {
  let record: unknown;
  return worked(() => (record = JSON.parse(line.toString().replace(/^\uFEFF/, "")))) && isObject(record) ? record : {};
}
