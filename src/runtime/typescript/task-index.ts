import { contentHash } from "./content-hash.js";
import { CorruptStateError } from "./errors.js";
import { worked } from "./file-calls.js";
import { isObject } from "./json-value.js";
import { type Cursor, cursorIn, isCount, isUnedited, linesAfter, stampOf, START } from "./line-cursor.js";
import { isInvocationId } from "./live-record.js";
import { countLines, type RecordFile, recordIn } from "./record-lines.js";
import { SortedTable } from "./sorted-table.js";
import type { Store } from "./store.js";
import { type Entry, NONE, offsetOf, rankOf, TaskGraph } from "./task-graph.js";
import { type Hint, hintsPath, holderField, invocationField } from "./task-hints.js";
import { taskKey } from "./task-id.js";
import type { TasksSettings } from "./tasks-settings.js";

const TABLE_FORMAT = 1;
const MAX_HEADER_BYTES = 1024;
/** The table is saved when this many lines have come since, or more for a large one, so that saving stays cheap. */
const LINES_BETWEEN_SAVES = 32;
const TABLE_BYTES_PER_LINE = 32 * 1024;
const MAX_UNMERGED = 256;

/** A line of the catalogue: a task, or with `amends`, more dependencies for one. */
export interface Definition {
  id: string;
  amends?: boolean;
  description?: string;
  priority?: number;
  dependsOn?: string[];
  input?: unknown;
  agent?: string;
  time?: string;
  /** Tells the winner of two adds of one id. */
  nonce?: string;
}

/** How far the table goes. */
interface Position {
  lines: number;
  whole: boolean;
  catalogue: Cursor;
  hints: Cursor;
  /** The catalogue's stamp when it was last known to be unedited. While it has that, a fresh reader need not check. */
  checked: string;
}

interface SavedTable {
  position: Position;
  lines: string;
  isComplete: boolean;
}

const BEGINNING: Position = { lines: 0, whole: false, catalogue: START, hints: START, checked: "" };

/**
 * The catalogue and the hints of one board, folded. Every reader folds them alike: the first definition of an id wins,
 * and a line that would close a cycle is void. A fresh one starts from the saved table, so its cost barely grows.
 */
export class TaskIndex {
  readonly folder: string;
  graph: TaskGraph;
  /** The tasks that were defined or hinted at since this was last cleared. Undefined: any may have been. */
  touched: Set<string> | undefined;
  private readonly store: Store;
  private readonly catalogue: RecordFile;
  private readonly settings: TasksSettings;
  private readonly meaning: string;
  private position: Position = BEGINNING;
  private isOpen = false;
  private isSpoilt = false;
  /** The catalogue at the last refresh. */
  private seen: ReturnType<typeof stampOf> | undefined;
  /** Undefined if the saved table is of no use. */
  private savedLines: number | undefined;

  constructor(store: Store, catalogue: RecordFile, settings: TasksSettings) {
    this.store = store;
    this.catalogue = catalogue;
    this.settings = settings;
    this.folder = catalogue.path.slice(0, catalogue.path.lastIndexOf("/"));
    this.graph = new TaskGraph(new SortedTable(), settings.statuses);
    const statuses = settings.statuses.map(({ name, kind }) => `${kind} ${name}`);
    this.meaning = contentHash([settings.initial, ...statuses].join("\n")).slice(0, 16);
  }

  get isWhole(): boolean {
    return this.position.whole;
  }

  get catalogueBytes(): number {
    return this.position.catalogue.offset;
  }

  /** It only reads. */
  refresh(): void {
    if (!this.isOpen) this.open();
    // The hints come first, so that none is of a task whose definition has not been read.
    const hints = this.isSound() && linesAfter(this.store, hintsPath(this.folder), this.position.hints);
    const defined = hints && linesAfter(this.store, this.catalogue.path, this.position.catalogue);
    if (!hints || !defined) {
      this.startFrom("", BEGINNING);
      this.savedLines = this.seen = undefined;
      this.isSpoilt = false;
      return this.refresh();
    }
    const definitions = defined.lines.map(({ offset, bytes }) => this.parse(offset, bytes));
    for (const [at, { offset, bytes }] of defined.lines.entries()) this.define(definitions[at], offset, bytes.length);
    this.heed(hints.lines.map(({ bytes }) => jsonIn(bytes.toString())));
    const lines = this.position.lines + defined.lines.length + hints.lines.length;
    this.position = { ...this.position, lines, catalogue: defined.cursor, hints: hints.cursor };
    if (this.graph.table.unmerged > MAX_UNMERGED) this.graph.table.merged();
  }

  saveIfDue(): void {
    const { table } = this.graph;
    const due = this.position.lines - Math.max(LINES_BETWEEN_SAVES, table.length / TABLE_BYTES_PER_LINE);
    if ((this.savedLines ?? 0) > due) return;
    // Another process may have seen to it.
    if (this.savedLines !== undefined) this.savedLines = this.savedTable(MAX_HEADER_BYTES)?.position.lines ?? 0;
    if ((this.savedLines ?? 0) > due) return;
    const lines = table.merged();
    const header = JSON.stringify({
      format: TABLE_FORMAT,
      meaning: this.meaning,
      bytes: lines.length,
      ...this.position,
    });
    worked(() => this.store.putCache(this.tablePath, Buffer.from(`${header}\n${lines}`, "latin1")));
    this.savedLines = this.position.lines;
  }

  /** With the dependencies that were added later. `whole` is the catalogue, for a caller that wants many. */
  definition(key: string, whole?: Buffer): Definition | undefined {
    const entry = this.graph.entry(key);
    if (!entry) return undefined;
    const places = [{ offset: offsetOf(entry), size: entry.size }, ...this.graph.amendmentsOf(key)];
    const lines = places.map(({ offset, size }) => {
      const bytes = whole?.subarray(offset, offset + size) ?? this.store.readPart(this.catalogue.path, offset, size);
      const found = bytes && this.parse(offset, bytes);
      if (found && taskKey(found.id) === key) return found;
      this.isSpoilt = true;
      const reason = "It was edited while in use. The next call reads it anew";
      throw new CorruptStateError(this.catalogue.path, { line: this.lineAt(offset), column: 1 }, reason);
    });
    return { ...(lines[0] as Definition), dependsOn: [...new Set(lines.flatMap((line) => line.dependsOn ?? []))] };
  }

  private get tablePath(): string {
    return `${this.folder}/.index/table`;
  }

  private open(): void {
    const saved = this.savedTable();
    this.isOpen = true;
    if (!saved?.isComplete) return;
    this.startFrom(saved.lines, saved.position);
    this.savedLines = saved.position.lines;
  }

  /** False if the catalogue was edited. Growth is taken for appends, or each add would have every handle read it all. */
  private isSound(): boolean {
    const [before, now] = [this.seen, stampOf(this.store, this.catalogue.path)];
    this.seen = now;
    if (this.isSpoilt) return false;
    if (before ? now.size !== before.size || now.stamp === before.stamp : now.stamp === this.position.checked)
      return true;
    this.position = { ...this.position, checked: now.stamp };
    return isUnedited(this.store, this.catalogue.path, this.position.catalogue);
  }

  /** Undefined if it cannot be read or trusted. It is only a cache, so that is no error. */
  private savedTable(maxBytes?: number): SavedTable | undefined {
    let text = "";
    worked(() => (text = this.store.readPart(this.tablePath, 0, maxBytes)?.toString("latin1") ?? ""));
    const end = text.indexOf("\n");
    const header = jsonIn(text.slice(0, end));
    if (header["format"] !== TABLE_FORMAT || header["meaning"] !== this.meaning) return undefined;
    const [position, lines] = [positionIn(header), text.slice(end + 1)];
    return position && { position, lines, isComplete: header["bytes"] === lines.length };
  }

  private startFrom(lines: string, position: Position): void {
    this.graph = new TaskGraph(new SortedTable(lines), this.settings.statuses);
    this.position = position;
    this.touched = undefined;
  }

  private parse(offset: number, bytes: Buffer): Definition | undefined {
    return recordIn(this.catalogue, bytes, () => this.lineAt(offset)) as Definition | undefined;
  }

  private lineAt(offset: number): number {
    return countLines(this.store.readPart(this.catalogue.path, 0, offset) ?? Buffer.alloc(0)) + 1;
  }

  private define(line: Definition | undefined, offset: number, size: number): void {
    if (!line) return;
    const { graph } = this;
    const key = taskKey(line.id);
    const dependencies = (line.dependsOn ?? []).map(taskKey);
    const exists = graph.entry(key) !== undefined;
    if (exists !== (line.amends ?? false) || graph.cycleThrough(key, dependencies)) return;
    if (exists) graph.amend(key, offset, size);
    else {
      const [rank, status] = [rankOf(line.priority ?? 0, offset), this.placeOf(this.settings.initial)];
      graph.update(key, undefined, { rank, size, waiting: 0, status, holder: NONE, stamp: NONE, doubter: NONE });
    }
    for (const dependency of dependencies) graph.link(key, dependency);
    this.touched?.add(key);
  }

  /** Each task is updated once, by the sum of its hints: every process folds those of all the others. */
  private heed(hints: readonly Hint[]): void {
    const { graph } = this;
    const beliefs = new Map<string, Entry>();
    for (const { task, doubt, by, answers, status, holder, whole } of hints) {
      if (whole) this.position.whole = true;
      const entry = typeof task === "string" ? (beliefs.get(task) ?? graph.entry(task)) : undefined;
      if (task === undefined || !entry) continue;
      beliefs.set(task, entry);
      if (typeof doubt === "string" && isInvocationId(doubt)) {
        Object.assign(entry, { stamp: doubt, doubter: invocationField(by) });
      } else if (answers === entry.stamp && this.placeOf(status) >= 0) {
        Object.assign(entry, { status: this.placeOf(status), holder: holderField(holder), doubter: NONE });
      }
    }
    for (const [task, belief] of beliefs) {
      // An earlier one of these may have been its dependency.
      const entry = graph.entry(task) ?? belief;
      graph.update(task, entry, { ...belief, waiting: entry.waiting });
      this.touched?.add(task);
    }
  }

  private placeOf(status: string | undefined): number {
    return this.settings.statuses.findIndex(({ name }) => name === status);
  }
}

function positionIn(header: Record<string, unknown>): Position | undefined {
  const { lines, whole, checked } = header;
  const [catalogue, hints] = [cursorIn(header["catalogue"]), cursorIn(header["hints"])];
  const fits = catalogue && hints && isCount(lines) && typeof whole === "boolean" && typeof checked === "string";
  return fits ? { lines, whole, catalogue, hints, checked } : undefined;
}

/** Empty for a line that is torn or damaged. */
function jsonIn(text: string): Record<string, unknown> {
  let value: unknown;
  return worked(() => (value = JSON.parse(text))) && isObject(value) ? value : {};
}
