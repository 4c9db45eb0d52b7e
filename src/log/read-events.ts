// Reading a log in the caller's own thread, with no index.
import { setImmediate as nextTurn } from "node:timers/promises";
import { detectRules, sampleRecords } from "./dialect/detect-dialect.js";
import { Dialect } from "./dialect/dialect.js";
import { type LogEntry, toEntry } from "./dialect/log-event.js";
import type { FieldMapping } from "./log-types.js";
import { type LogFile, openLog } from "./records/log-file.js";
import { RowCursor } from "./records/row-cursor.js";

export type { LogEntry, LogEvent, UnreadableStretch } from "./dialect/log-event.js";

export interface ReadOptions {
  mapping?: FieldMapping;
  /** Read only about this many bytes at the end. If that skips any, lines are 0. */
  tailBytes?: number;
  /** Leave out a half-written last line, instead of giving it as unreadable. */
  growing?: boolean;
}

const BATCH_BYTES = 256 << 10;

/** Every entry of a file, in order. An absent file has none. For a fleet's segments too, see `segmentsOf`. */
export async function* readEvents(path: string, options: ReadOptions = {}): AsyncGenerator<LogEntry> {
  for await (const batch of readEventBatches(path, options)) yield* batch;
}

/** The same in batches, which is faster. Other work gets a turn between them. */
export async function* readEventBatches(path: string, options: ReadOptions = {}): AsyncGenerator<LogEntry[]> {
  const opened = await openLog(path);
  if (!opened) return;
  using file = opened.file;
  const dialect = new Dialect(detectRules(sampleRecords(file), options.mapping));
  const from = tailStart(file, options.tailBytes);
  const cursor = new RowCursor(file, { from, line: from === 0 ? 1 : -Infinity, growing: options.growing });
  for (let batch = nextBatch(cursor, path, dialect); batch.length > 0; batch = nextBatch(cursor, path, dialect)) {
    yield batch;
    await nextTurn();
  }
}

/** The entries in the last `tailBytes` of a log that may still be growing. */
export async function readTail(path: string, options: ReadOptions = {}): Promise<LogEntry[]> {
  const batches: LogEntry[][] = [];
  for await (const batch of readEventBatches(path, { tailBytes: BATCH_BYTES, growing: true, ...options })) {
    batches.push(batch);
  }
  return batches.flat();
}

/** A cursor whose line is -Infinity does not know its lines. */
export function nextBatch(cursor: RowCursor, path: string, dialect: Dialect): LogEntry[] {
  const batch: LogEntry[] = [];
  for (const until = cursor.offset + BATCH_BYTES; batch.length === 0 || cursor.offset < until;) {
    const row = cursor.next();
    if (!row) break;
    row.line = Math.max(0, row.line);
    batch.push(toEntry(row, path, dialect));
  }
  return batch;
}

/** Where a record begins, about `tailBytes` before the end. The end itself, if none does. */
export function tailStart(file: LogFile, tailBytes = Infinity): number {
  if (file.size <= tailBytes) return 0;
  const offset = file.size - tailBytes;
  const start = file.recordStartAfter(offset, tailBytes);
  if (start !== undefined) return start;
  // Records that follow a time, or are the indented members of an array.
  const line = /\n(?=[\d[]| {1,4}\{)/.exec(file.read(offset, tailBytes).toString("latin1"));
  return line ? offset + line.index + 1 : file.size;
}
