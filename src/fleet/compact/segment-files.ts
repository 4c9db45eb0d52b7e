import * as fs from "node:fs";
import { basename, join } from "node:path";
import { Readable } from "node:stream";
import { createGzip } from "node:zlib";
import { orNothing } from "../../base/or-nothing.js";
import { type LogFile, openLog } from "../../log/records/log-file.js";
import { letOthersRun } from "../../runtime/typescript/turns.js";
import type { Workbench } from "./workbench.js";

const CHUNK_BYTES = 1 << 20;
const STAMP = /-(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(\d{3})Z\.jsonl/;

/** `events-20260301T030000000Z.jsonl`. It sorts after the others even if the clock has been set back. */
export function nextSegment(log: string, archive: string, last = ""): string {
  const [, ...parts] = STAMP.exec(last) ?? [];
  const [year = 1970, month = 1, ...rest] = parts.map(Number);
  const time = new Date(Math.max(Date.now(), Date.UTC(year, month - 1, ...rest) + 1));
  const stem = basename(log).replace(/^\.+|\.(jsonl|ndjson)$/gi, "");
  return join(archive, `${stem}-${time.toISOString().replace(/[-:.]/g, "")}.jsonl`);
}

/** A writer that still has the old file open sees that the log's path names another, and appends its event again. */
export function rotate(bench: Workbench, log: string, segment: string): void {
  const { mode } = fs.statSync(log);
  bench.move(log, segment);
  fs.closeSync(fs.openSync(log, "a", mode & 0o777));
}

/** False if the segment grew meanwhile. It then stays plain, and readers prefer that form. */
export async function compress(bench: Workbench, segment: string): Promise<boolean> {
  const { size, mode } = fs.statSync(segment);
  await bench.publish(`${segment}.gz`, gzipped(fs.createReadStream(segment, { highWaterMark: CHUNK_BYTES })), mode);
  const isWhole = fs.statSync(segment).size === size;
  bench.remove(isWhole ? segment : `${segment}.gz`);
  return isWhole;
}

/** Replaces, in one rename, what a compressed segment holds before `offset`. */
export async function replaceStart(bench: Workbench, segment: string, offset: number, lines: string[]): Promise<void> {
  const { mode } = fs.statSync(segment);
  await bench.publish(segment, gzipped(Readable.from(newContent())), mode);

  async function* newContent(): AsyncGenerator<Buffer> {
    yield Buffer.from(lines.map((line) => `${line}\n`).join(""));
    yield* textOf(segment, offset);
  }
}

/** The decoded text of a log or a segment, from an offset on. */
export async function* textOf(path: string, from = 0): AsyncGenerator<Buffer> {
  using file: LogFile | undefined = (await openLog(path))?.file;
  for (let offset = from; file && offset < file.size; offset += CHUNK_BYTES) {
    yield file.read(offset, CHUNK_BYTES);
    // The lock is kept fresh by a timer.
    await letOthersRun();
  }
}

function gzipped(source: Readable): AsyncIterable<Buffer> {
  const gzip = createGzip({ chunkSize: CHUNK_BYTES });
  return source.on("error", (error) => gzip.destroy(error)).pipe(gzip);
}

/**
 * Which of these real paths some process can still write to: a logger that opens its file once does not notice a
 * rotation. Only Linux tells.
 */
export function openForWriting(paths: readonly string[]): Set<string> {
  const open = new Set<string>();
  const pids = paths.length > 0 && process.platform === "linux" ? orNothing(() => fs.readdirSync("/proc")) : [];
  for (const pid of pids?.filter((name) => /^\d+$/.test(name)) ?? []) {
    for (const fd of orNothing(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const link = `/proc/${pid}/fd/${fd}`;
      const path = orNothing(() => fs.readlinkSync(link));
      if (path === undefined || !paths.includes(path)) continue;
      // The link's own mode says how the file was opened.
      if ((orNothing(() => fs.lstatSync(link).mode) ?? 0) & fs.constants.S_IWUSR) open.add(path);
    }
  }
  return open;
}
