import type { Dialect } from "../dialect/dialect.js";
import { toEntry } from "../dialect/log-event.js";
import type { LogFile } from "../records/log-file.js";
import { RowCursor } from "../records/row-cursor.js";
import { type BlockData, columnsIn, MAX_BLOCK_ROWS, ROW_BYTES } from "./block.js";
import { BlockBuilder } from "./block-builder.js";

/** The rows that begin from `from` up to `until`. The last of them may end later. */
export interface Range {
  from: number;
  until: number;
  /** Take a half-written last line as it is, instead of stopping before it. */
  final?: boolean;
}

export interface RangeScan {
  blocks: BlockData[];
  /** It stopped before a half-written last line. */
  waiting: boolean;
}

const columns = columnsIn(new ArrayBuffer(MAX_BLOCK_ROWS * ROW_BYTES), MAX_BLOCK_ROWS);

export function scanRange(file: LogFile, dialect: Dialect, { from, until, final }: Range): RangeScan {
  const cursor = new RowCursor(file, { from, line: 0, growing: !final });
  const blocks: BlockData[] = [];
  let builder: BlockBuilder;
  do {
    builder = new BlockBuilder(columns, cursor.offset);
    cursor.line = 0;
    while (cursor.seekRow() && cursor.offset < until && builder.count < MAX_BLOCK_ROWS) {
      const row = cursor.next();
      if (!row) break;
      builder.add(toEntry(row, "", dialect));
    }
    blocks.push(builder.finish(cursor.offset, cursor.line));
  } while (builder.count === MAX_BLOCK_ROWS);
  return { blocks, waiting: cursor.waiting };
}
