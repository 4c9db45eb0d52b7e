import * as fs from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { codeOf } from "./errors.js";
import type { FleetEvent } from "./event.js";
import { ABSENT, unless } from "./file-calls.js";
import { isObject } from "./json-value.js";
import { ARCHIVE_FOLDER, isLogSegment, LIVE_FOLDER, RUN_FILE } from "./layout.js";
import { MAX_LINE_BYTES } from "./limits.js";
import { isBeating, type LiveRecord, parseLiveRecord } from "./live-record.js";
import { Root } from "./root-paths.js";
import { letOthersRun } from "./turns.js";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * 1024;
const TIMESTAMP = /"timestamp": ?"([^"]*)"/;

export type LoggedEvent = FleetEvent<Record<string, unknown>>;

/** Some consecutive lines of the log. */
export interface LogChunk {
  /** Those of the types that were asked for, newest first. */
  events: LoggedEvent[];
  bytes: number;
  /** Its first timestamp. */
  began: string | undefined;
  mentionsRun: boolean;
}

/** What has happened lately, and who is at work. It only reads. */
export class Journal {
  private readonly root: Root;
  private readonly logFile: string;

  constructor(root: string, logFile: string) {
    this.root = new Root(root);
    this.logFile = logFile;
  }

  /** The log and then its segments, from the end, so that the caller can stop early. An event may come twice. */
  async *backwards(types: readonly string[], run: string): AsyncGenerator<LogChunk> {
    const sift = (lines: Buffer): LogChunk => chunkOf(lines, types, run);
    // The live log is opened first: if it is rotated meanwhile, it is met again among the segments.
    const live = openToRead(this.root.locate(this.logFile));
    if (live !== undefined) yield* plainBackwards(live, sift);

    const archive = this.root.locate(ARCHIVE_FOLDER);
    const names = unless(ABSENT, () => fs.readdirSync(archive))?.filter(isLogSegment) ?? [];
    for (const name of [...new Set(names.map((each) => each.replace(/\.gz$/, "")))].sort().reverse()) {
      // A segment gets its compressed form before it loses the plain one.
      const plain = openToRead(join(archive, name));
      const compressed = plain === undefined ? openToRead(join(archive, `${name}.gz`)) : undefined;
      if (plain !== undefined) yield* plainBackwards(plain, sift);
      if (compressed !== undefined) yield* (await compressedForwards(compressed, sift)).reverse();
    }
  }

  /** Whether the log still has the start of some invocation of a run. */
  async knowsRun(run: string): Promise<boolean> {
    for await (const { events } of this.backwards(["started"], run)) {
      if (events.some((event) => event.run_id === run)) return true;
    }
    return false;
  }

  /** The invocations whose heartbeat goes on, by id. */
  living(): Map<string, LiveRecord> {
    const folder = this.root.locate(LIVE_FOLDER);
    const living = new Map<string, LiveRecord>();
    for (const id of unless(ABSENT, () => fs.readdirSync(folder)) ?? []) {
      const path = join(folder, id);
      const stats = fs.statSync(path, { throwIfNoEntry: false });
      const text = stats?.isFile() ? unless(ABSENT, () => fs.readFileSync(path, "utf8")) : undefined;
      const record = text === undefined ? undefined : parseLiveRecord(text);
      if (record && stats && isBeating(record, stats.mtimeMs, Date.now())) living.set(id, record);
    }
    return living;
  }

  /** When the current run was started, as a timestamp. */
  currentRunBegan(): string | undefined {
    return fs.statSync(this.root.locate(RUN_FILE), { throwIfNoEntry: false })?.mtime.toISOString();
  }
}

function openToRead(path: string): number | undefined {
  return unless(ABSENT, () => fs.openSync(path, "r"));
}

async function* plainBackwards(fd: number, sift: (lines: Buffer) => LogChunk): AsyncGenerator<LogChunk> {
  try {
    let rest: Buffer = Buffer.alloc(0);
    for (let end = fs.fstatSync(fd).size; end > 0; end -= CHUNK_BYTES) {
      const start = Math.max(0, end - CHUNK_BYTES);
      const chunk = Buffer.alloc(end - start);
      fs.readSync(fd, chunk, 0, chunk.length, start);
      const bytes = rest.length <= 2 * MAX_LINE_BYTES ? Buffer.concat([chunk, rest]) : chunk;
      const firstLine = start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1 || bytes.length;
      rest = bytes.subarray(0, firstLine);
      yield { ...sift(bytes.subarray(firstLine)), bytes: chunk.length };
      await letOthersRun();
    }
  } finally {
    fs.closeSync(fd);
  }
}

async function compressedForwards(fd: number, sift: (lines: Buffer) => LogChunk): Promise<LogChunk[]> {
  const sifted: LogChunk[] = [];
  let rest: Buffer = Buffer.alloc(0);
  try {
    await pipeline(fs.createReadStream("", { fd }), createGunzip({ chunkSize: CHUNK_BYTES }), async (chunks) => {
      for await (const chunk of chunks as AsyncIterable<Buffer>) {
        const bytes = rest.length <= 2 * MAX_LINE_BYTES ? Buffer.concat([rest, chunk]) : chunk;
        const whole = bytes.lastIndexOf(NEWLINE) + 1;
        sifted.push(sift(bytes.subarray(0, whole)));
        rest = bytes.subarray(whole);
      }
    });
  } catch (error) {
    // A damaged segment gives what it has.
    if (!codeOf(error)?.startsWith("Z_")) throw error;
  }
  return [...sifted, sift(rest)];
}

function chunkOf(lines: Buffer, types: readonly string[], run: string): LogChunk {
  const text = lines.toString();
  const wanted = new RegExp(`"event_type": ?"(?:${types.join("|")})"`, "g");
  const events: LoggedEvent[] = [];
  for (let match = wanted.exec(text); match; match = wanted.exec(text)) {
    const newline = text.indexOf("\n", match.index);
    wanted.lastIndex = newline < 0 ? text.length : newline;
    const event = parseEvent(text.slice(text.lastIndexOf("\n", match.index) + 1, wanted.lastIndex));
    if (event && types.includes(event.event_type)) events.push(event);
  }
  const mentionsRun = text.includes(JSON.stringify(run));
  return { events: events.reverse(), bytes: lines.length, began: TIMESTAMP.exec(text)?.[1], mentionsRun };
}

function parseEvent(line: string): LoggedEvent | undefined {
  try {
    const event: unknown = JSON.parse(line.trim());
    if (!isObject(event) || !isObject(event["payload"])) return undefined;
    const whole = ["timestamp", "agent_id", "run_id"].every((key) => typeof event[key] === "string");
    return whole ? (event as unknown as LoggedEvent) : undefined;
  } catch {
    return undefined;
  }
}
