import { type LogEntry, toEntry } from "../dialect/log-event.js";
import { MAX_RECORD_BYTES, PREVIEW_BYTES } from "../limits.js";
import type { RawRow } from "../records/row-cursor.js";
import { MAX_BLOCK_ROWS } from "./block.js";
import type { FileBlock } from "./log-set.js";

/** Some rows of a block, ascending. */
export type Rows = Uint16Array;

const MAX_READ_BYTES = 1 << 20;
const MAX_GAP_BYTES = 8 << 10;
const everyRow = new Uint16Array(MAX_BLOCK_ROWS);
let numbered = 0;

/** All of a block's rows. The list is shared, so it costs no memory. */
export function allRows({ block }: FileBlock): Rows {
  for (; numbered < block.header.count; numbered++) everyRow[numbered] = numbered;
  return everyRow.subarray(0, block.header.count);
}

/** Reads rows from the file, with one call for those that lie close together. */
export function* readRawRows({ file, block }: FileBlock, rows: ArrayLike<number>): Generator<RawRow> {
  const endOf = (row: number): number => {
    const limit = block.kindOf(row) === "oversized" ? PREVIEW_BYTES : MAX_RECORD_BYTES;
    return Math.min(block.offsetOf(row + 1), block.offsetOf(row) + limit);
  };
  for (let index = 0; index < rows.length;) {
    const start = block.offsetOf(rows[index]!);
    let end = endOf(rows[index]!);
    let stop = index + 1;
    while (stop < rows.length && end - start < MAX_READ_BYTES && block.offsetOf(rows[stop]!) - end < MAX_GAP_BYTES) {
      end = endOf(rows[stop++]!);
    }
    const bytes = file.log?.file.read(start, end - start) ?? Buffer.alloc(0);
    for (; index < stop; index++) {
      const row = rows[index]!;
      const offset = block.offsetOf(row);
      const text = bytes.toString("utf8", offset - start, endOf(row) - start).trimEnd();
      const line = block.firstLine + block.columns.lines[row]!;
      yield { kind: block.kindOf(row), offset, line, length: block.offsetOf(row + 1) - offset, text };
    }
  }
}

export function* readEntries(source: FileBlock, rows: ArrayLike<number>): Generator<LogEntry> {
  for (const row of readRawRows(source, rows)) yield entryOf(source, row);
}

export function entryOf({ file: { path, dialect } }: FileBlock, row: RawRow): LogEntry {
  try {
    return toEntry(row, path, dialect);
  } catch (error) {
    // The file was rewritten since it was indexed, and the next refresh will notice.
    if (!(error instanceof SyntaxError)) throw error;
    return toEntry({ ...row, kind: "unreadable" }, path, dialect);
  }
}
