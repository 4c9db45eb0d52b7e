import type { Dialect } from "../dialect/dialect.js";
import { toEntry } from "../dialect/log-event.js";
import { type Kernel, loadKernel } from "../kernel/kernel.js";
import { LineScanner } from "../kernel/line-scanner.js";
import { COLUMNS, WINDOW } from "../kernel/memory-layout.js";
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

let plainColumns: ArrayBuffer | undefined;

/** With a kernel, simple lines take the fast path. All else goes through the plain parser, and the result is the same. */
export function scanRange(
  file: LogFile,
  dialect: Dialect,
  range: Range,
  kernel: Kernel | null = loadKernel(),
): RangeScan {
  const { from, until, final } = range;
  const allocate = kernel ? (size: number) => kernel.bytes.subarray(WINDOW, WINDOW + size) : undefined;
  const cursor = new RowCursor(file, { from, growing: !final, allocate });
  const columns = kernel
    ? columnsIn(kernel.bytes.buffer, MAX_BLOCK_ROWS, COLUMNS)
    : columnsIn((plainColumns ??= new ArrayBuffer(MAX_BLOCK_ROWS * ROW_BYTES)), MAX_BLOCK_ROWS);
  const blocks: BlockData[] = [];
  let builder: BlockBuilder;
  do {
    builder = new BlockBuilder(columns, cursor.offset);
    const scanner = kernel && !dialect.rules.wrapping ? new LineScanner(kernel, dialect, builder) : undefined;
    cursor.line = 0;
    while (cursor.seekRow() && cursor.offset < until && builder.count < MAX_BLOCK_ROWS) {
      if (scanner && (scanner.scan(cursor, until) || cursor.slideToLine())) continue;
      const row = cursor.next();
      if (!row) break;
      builder.add(toEntry(row, "", dialect));
    }
    scanner?.finish();
    blocks.push(builder.finish(cursor.offset, cursor.line));
  } while (builder.count === MAX_BLOCK_ROWS);
  return { blocks, waiting: cursor.waiting };
}
