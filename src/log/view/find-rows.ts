import { type LogEntry, toEntry } from "../dialect/log-event.js";
import { Flag } from "../index/block.js";
import type { FileIndex } from "../index/file-index.js";
import type { LogSet } from "../index/log-set.js";
import { readEntries } from "../index/read-rows.js";
import type { RowRef } from "../log-types.js";
import type { EntryTest } from "../query/match-entry.js";
import { nextBatch, tailStart } from "../read-events.js";
import { RowCursor } from "../records/row-cursor.js";
import { countWhile } from "../bisection.js";
import type { MatchOrder } from "./match-list.js";

const FAILURE_STRIDE = 1 << 16;
const TAIL_BYTES = [32 << 10, 256 << 10, 2 << 20];

/** The row at an offset. One that the index has not reached is read from the file, and has no line. */
export function entryAt(set: LogSet, { file: path, offset }: RowRef): LogEntry | undefined {
  const file = set.files.find((each) => each.path === path);
  if (!file?.log) return undefined;
  const block = file.blocks.find(({ header }) => offset < header.end);
  if (!block) {
    const row = new RowCursor(file.log.file, { from: offset, growing: true }).next();
    return row && toEntry({ ...row, line: 0 }, path, file.dialect);
  }
  const row = countWhile(block.header.count, (each) => block.offsetOf(each) < offset);
  return row < block.header.count && block.offsetOf(row) === offset
    ? [...readEntries({ file, block }, [row])][0]
    : undefined;
}

export function nearestFailure(matches: MatchOrder, position: number, forward: boolean): number | undefined {
  const failuresIn = (from: number, until: number): number[] => {
    const found: number[] = [];
    let start = from;
    for (const { block, rows } of matches.slice(from, until)) {
      for (let index = 0; block.header.failures > 0 && index < rows.length; index++) {
        if (block.columns.flags[rows[index]!]! & Flag.failure) found.push(start + index);
      }
      start += rows.length;
    }
    return found;
  };
  let found: number | undefined;
  if (forward) {
    for (let from = Math.max(0, position + 1); from < matches.length && found === undefined; from += FAILURE_STRIDE) {
      found = failuresIn(from, from + FAILURE_STRIDE)[0];
    }
  } else {
    for (let until = Math.min(position, matches.length); until > 0 && found === undefined; until -= FAILURE_STRIDE) {
      found = failuresIn(Math.max(0, until - FAILURE_STRIDE), until).at(-1);
    }
  }
  return found;
}

/** The last matches that are near the ends of the live files, with no help from the index. */
export function lastEntries(set: LogSet, count: number, matches: EntryTest): LogEntry[] {
  const recent = set.logs
    .map((files) => files.at(-1)!)
    .sort((a, b) => (a.log?.stats.mtimeMs ?? 0) - (b.log?.stats.mtimeMs ?? 0))
    .slice(-32);
  const timed = recent.flatMap((file) => {
    let time = -Infinity;
    return tailOf(file, count, matches).map((entry) => {
      // Never going back keeps each log's own order.
      if (entry.kind === "event") time = Math.max(time, entry.time ?? time);
      return { entry, time };
    });
  });
  timed.sort((a, b) => (a.time === b.time ? 0 : a.time - b.time));
  return timed.slice(Math.max(0, timed.length - count)).map(({ entry }) => entry);
}

function tailOf({ log, path, dialect }: FileIndex, count: number, matches: EntryTest): LogEntry[] {
  let found: LogEntry[] = [];
  for (const bytes of TAIL_BYTES) {
    if (!log || found.length >= count) break;
    const from = tailStart(log.file, bytes);
    const cursor = new RowCursor(log.file, { from, line: from === 0 ? 1 : -Infinity, growing: true });
    found = [];
    for (let batch = nextBatch(cursor, path, dialect); batch.length > 0; batch = nextBatch(cursor, path, dialect)) {
      found = found.concat(batch.filter(matches));
    }
    if (from === 0) break;
  }
  return found;
}
