import { closeSync, fstatSync, openSync } from "node:fs";
import type { LoggedAppends } from "../../history/checks/ledger/logged-appends.js";
import type { FileFault, FilePlace } from "../../history/checks/present.js";
import { orNothing } from "../../log/cache-entries.js";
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
    const offsets = appends.gaps().flatMap(({ start, end }) => recordsIn(file, start, end));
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

/** The other lines are what killed writers left. */
function recordsIn(file: LogFile, start: number, end: number): number[] {
  const bytes = file.read(start, Math.min(end - start, WINDOW_BYTES));
  const offsets: number[] = [];
  for (let at = 0; at < bytes.length && offsets.length < RECORDS_A_GAP;) {
    const newline = bytes.indexOf(NEWLINE, at);
    const text = bytes.toString("utf8", at, newline < 0 ? bytes.length : newline).trim();
    if (text !== "" && orNothing((): unknown => JSON.parse(text)) !== undefined) offsets.push(start + at);
    at = newline < 0 ? bytes.length : newline + 1;
  }
  return offsets;
}

function newlinesIn(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) count++;
  return count;
}
