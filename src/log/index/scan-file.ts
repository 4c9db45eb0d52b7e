import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { startWorker } from "../../base/worker-thread.js";
import type { Dialect } from "../dialect/dialect.js";
import { loadKernel } from "../kernel/kernel.js";
import { NEWLINE } from "../records/ascii.js";
import type { LogFile } from "../records/log-file.js";
import { type Range, type RangeScan, scanRange } from "./scan-range.js";

const RANGE_BYTES = 4 << 20;
/** Less than this is scanned before another thread has started. */
const BYTES_PER_THREAD = 48 << 20;
const MAX_EXTRA_THREADS = 3;
/** This thread scans about so many ranges before another has started. */
const HEAD_START_RANGES = 6;
/** Enough to fill a view. */
const OPENING_BYTES = 512 << 10;
const BOUNDARY_REACH = 64 << 10;

/** Scans a file from `from` to its end, in order. All but the start of a large one waits until it is `resumed`. */
export async function* scanFile(
  file: LogFile,
  dialect: Dialect,
  from: number,
  resumed?: Promise<void>,
): AsyncGenerator<RangeScan, void> {
  if (!resumed || file.size - from <= 2 * RANGE_BYTES) return yield* scanOnThreads(file, dialect, from);
  const start = scanRange(file, dialect, { from, until: boundaryNear(file, from + OPENING_BYTES) });
  yield start;
  await resumed;
  if (!start.waiting) yield* scanOnThreads(file, dialect, start.blocks.at(-1)!.header.end);
}

/** On as many as pay off. Other work gets turns meanwhile. */
async function* scanOnThreads(file: LogFile, dialect: Dialect, from: number): AsyncGenerator<RangeScan, void> {
  const unassigned: Range[] = [];
  const scans = new Map<number, RangeScan>();
  const threads = Math.min(availableParallelism() - 1, MAX_EXTRA_THREADS, (file.size - from) / BYTES_PER_THREAD);
  const workers = Array.from({ length: threads }, () => startScanner(file, dialect, unassigned, scans));
  try {
    // The threads are starting up meanwhile.
    const ranges = rangesOf(file, from);
    unassigned.push(...ranges);
    for (const worker of workers) {
      worker.postMessage({ kernel: loadKernel()?.module });
      // It holds spare ranges, so that it has work while this thread is too busy to answer.
      for (const range of unassigned.splice(HEAD_START_RANGES, 2)) worker.postMessage({ range });
    }
    let position = from;
    for (const range of ranges) {
      // A boundary is a guess. If the rows before it did not end there, what was scanned from it is of no use.
      const isBoundaryRight = position === range.from;
      while (isBoundaryRight && !scans.has(range.from) && unassigned.length > 0) {
        const next = unassigned.shift()!;
        scans.set(next.from, scanRange(file, dialect, next));
        if (next !== range) await nextTurn();
      }
      if (unassigned[0] === range) unassigned.shift();
      const ahead = isBoundaryRight ? scans.get(range.from) : undefined;
      scans.delete(range.from);
      if (position >= range.until) continue;

      const scan = ahead ?? scanRange(file, dialect, { from: position, until: range.until });
      position = scan.blocks.at(-1)!.header.end;
      yield scan;
      if (scan.waiting) return;
      if (range !== ranges.at(-1)) await nextTurn();
    }
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}

function rangesOf(file: LogFile, start: number): Range[] {
  const ranges: Range[] = [];
  for (let from = start; from < file.size; from = ranges.at(-1)!.until) {
    ranges.push({ from, until: boundaryNear(file, from + RANGE_BYTES) });
  }
  return ranges;
}

function boundaryNear(file: LogFile, offset: number): number {
  if (offset >= file.size) return file.size;
  const recordStart = file.isArray ? memberAfter(file, offset) : file.recordStartAfter(offset, BOUNDARY_REACH);
  return recordStart ?? offset + file.read(offset, BOUNDARY_REACH).indexOf(NEWLINE) + 1;
}

/** An array's members are likely to open as its first does: at the same indentation, or else with the same key. */
function memberAfter(file: LogFile, offset: number): number | undefined {
  const [opening] = /\n[ \t]*\{|\{\s*"[^"]*"/.exec(file.read(0, 256).toString("latin1")) ?? [""];
  const found = opening ? file.read(offset, BOUNDARY_REACH).indexOf(opening, 0, "latin1") : -1;
  return found < 0 ? undefined : offset + found + opening.indexOf("{");
}

/** Nothing waits for a worker: a range that it has not delivered when its turn comes is scanned here. */
function startScanner(file: LogFile, dialect: Dialect, unassigned: Range[], scans: Map<number, RangeScan>): Worker {
  const { descriptor, size, isArray } = file;
  const workerData = { handle: { descriptor, size, isArray }, rules: dialect.rules };
  const worker = startWorker("log-scan", workerData);
  worker.on("error", () => void worker.terminate());
  worker.on("message", ({ range, scan }: { range: Range; scan: RangeScan }) => {
    scans.set(range.from, scan);
    for (const next of unassigned.splice(0, 1)) worker.postMessage({ range: next });
  });
  return worker;
}
