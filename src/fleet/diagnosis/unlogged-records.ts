import { closeSync, fstatSync, openSync } from "node:fs";
import type { Gap, LoggedAppends } from "../../history/checks/ledger/logged-appends.js";
import type { FileFault, FilePlace } from "../../history/checks/present.js";
import { recordsIn } from "../../history/replay/record-history.js";
import { NEWLINE } from "../../log/records/ascii.js";
import { LogFile } from "../../log/records/log-file.js";
import { MAX_LINE_BYTES } from "../../runtime/typescript/limits.js";

const WINDOW_BYTES = 2 * MAX_LINE_BYTES;
const RECORDS_A_GAP = 1000;

/** Where an append-only file holds whole records that the log has no append for, or lacks some that it has. */
export function unloggedRecords(place: FilePlace, appends: LoggedAppends): FileFault[] {
  const descriptor = openSync(place.path, "r");
  try {
    const { size, mtimeMs: modified } = fstatSync(descriptor);
    if (size < appends.end) return [{ ...place, kind: "edited", line: 1 }];
    const file = new LogFile(descriptor, size);
    const offsets = appends.gaps().flatMap((gap) => offsetsIn(file, gap));
    let [line, counted] = [1, 0];
    return offsets.map((offset) => {
      for (; counted < offset; counted = Math.min(offset, counted + WINDOW_BYTES)) {
        line += newlinesIn(file.read(counted, Math.min(offset - counted, WINDOW_BYTES)));
      }
      return { ...place, kind: "appended", line, offset, modified };
    });
  } finally {
    closeSync(descriptor);
  }
}

function offsetsIn(file: LogFile, { start, end }: Gap): number[] {
  const bytes = file.read(start, Math.min(end - start, WINDOW_BYTES));
  return recordsIn(bytes, RECORDS_A_GAP).map(({ offset }) => start + offset);
}

function newlinesIn(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) count++;
  return count;
}
