import { Refusal } from "../../base/refusal.js";
import type { RowRef } from "../../log/log-types.js";
import { openLog } from "../../log/records/log-file.js";

const REACH_BYTES = 128 << 10;
const NEWLINE = 0x0a;

interface Excerpt {
  text: string;
  lines: number;
  /** The lines that come before the row's own. */
  linesBefore: number;
}

/** The whole lines round a row, and always the row itself. Compressed logs come from the reader's decoded copy. */
export async function excerptOf({ file: path, offset }: RowRef, rowBytes: number): Promise<Excerpt> {
  const log = await openLog(path);
  if (!log) throw new Refusal(`${path} no longer exists.`);
  try {
    const start = Math.max(0, offset - REACH_BYTES);
    const earlier = log.file.read(start, offset - start);
    const later = log.file.read(offset, rowBytes + REACH_BYTES);
    const before = earlier
      .subarray(start === 0 ? 0 : earlier.indexOf(NEWLINE) + 1)
      .toString()
      .replace(/^\uFEFF/, "");
    const atEnd = offset + later.length >= log.file.size;
    const text =
      before +
      later
        .subarray(0, atEnd ? later.length : Math.max(rowBytes, later.lastIndexOf(NEWLINE)))
        .toString()
        .trimEnd();
    return { text, lines: text.split("\n").length, linesBefore: before.split("\n").length - 1 };
  } finally {
    log.file[Symbol.dispose]();
  }
}
