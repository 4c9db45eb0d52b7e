import * as fs from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { codeOf } from "./errors.js";
import type { FleetEvent, StateWritten } from "./event.js";
import { ABSENT, unless } from "./file-calls.js";
import { isObject } from "./json-value.js";
import { isLogSegment } from "./layout.js";
import { MAX_LINE_BYTES } from "./limits.js";

export type WriteVisitor = (event: FleetEvent<StateWritten>) => void;

const NEWLINE = 0x0a;
const CHUNK_BYTES = 1024 * 1024;
const WRITTEN = Buffer.from('"state_written"');

/** Finds the `state_written` events of the log and its segments, in bounded memory. An event may be visited twice. */
export class LogScan {
  private readonly log: string;
  private readonly archive: string;
  private readonly visit: WriteVisitor;
  private readonly needle: Buffer;
  /** The segments that there were before the live log was read. */
  private knownSegments = "";
  private reached: { ino: number | undefined; offset: number } | undefined;

  /** With `file`, lines that cannot be about it are passed over unparsed. */
  constructor(log: string, archive: string, visit: WriteVisitor, file?: string) {
    this.log = log;
    this.archive = archive;
    this.visit = (event) => (file === undefined || event.payload.file === file ? visit(event) : undefined);
    // Other characters have more than one spelling in JSON.
    this.needle = file !== undefined && /^[\w./-]+$/.test(file) ? Buffer.from(`"${file}"`) : WRITTEN;
  }

  async readAll(): Promise<void> {
    for (;;) {
      try {
        // The live log comes first: if it is rotated meanwhile, its events are met again among the segments.
        this.knownSegments = this.segments().join("/");
        await this.readLive();
        for (const name of this.segments()) await this.readSegment(join(this.archive, name));
        return;
      } catch (error) {
        // A segment was compressed or dropped after the listing.
        if (codeOf(error) !== "ENOENT") throw error;
      }
    }
  }

  /** Reads what was appended since `readAll`. False if the log has been replaced, so that it must all be read again. */
  catchUp(): boolean {
    // The inode alone cannot tell: a new log may get the old one's, or come and go between the two looks.
    return this.readAppended() && this.segments().join("/") === this.knownSegments;
  }

  private segments(): string[] {
    return (unless(ABSENT, () => fs.readdirSync(this.archive)) ?? []).filter(isLogSegment).sort();
  }

  private readAppended(): boolean {
    const { reached } = this;
    const fd = unless(ABSENT, () => fs.openSync(this.log, "r"));
    if (fd === undefined) return reached !== undefined && reached.ino === undefined;
    try {
      const { ino, size } = fs.fstatSync(fd);
      if (reached?.ino !== ino || size < reached.offset) return false;
      const lines = this.lineReader();
      while (reached.offset < size) {
        const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - reached.offset));
        const count = fs.readSync(fd, chunk, 0, chunk.length, reached.offset);
        if (count === 0) return false;
        lines.add(chunk.subarray(0, count));
        reached.offset += count;
      }
      reached.offset -= lines.end();
      return true;
    } finally {
      fs.closeSync(fd);
    }
  }

  private async readLive(): Promise<void> {
    this.reached = { ino: undefined, offset: 0 };
    const fd = unless(ABSENT, () => fs.openSync(this.log, "r"));
    if (fd === undefined) return;
    const { ino } = fs.fstatSync(fd);
    const stream = fs.createReadStream("", { fd, highWaterMark: CHUNK_BYTES });
    const unfinished = await this.readChunks(stream);
    this.reached = { ino, offset: stream.bytesRead - unfinished };
  }

  private async readSegment(path: string): Promise<void> {
    // A link to nothing would be listed again, and so have `readAll` start over for ever.
    if (!fs.existsSync(path) && fs.lstatSync(path).isSymbolicLink()) return;
    const stream = fs.createReadStream("", { fd: fs.openSync(path, "r"), highWaterMark: CHUNK_BYTES });
    if (!path.endsWith(".gz")) return void (await this.readChunks(stream));
    try {
      await pipeline(stream, createGunzip({ chunkSize: CHUNK_BYTES }), (chunks) => this.readChunks(chunks));
    } catch (error) {
      // A damaged segment gives what it has. Replay notices the revisions that are missing.
      if (!codeOf(error)?.startsWith("Z_")) throw error;
    }
  }

  private async readChunks(chunks: AsyncIterable<unknown>): Promise<number> {
    const lines = this.lineReader();
    for await (const chunk of chunks) lines.add(chunk as Buffer);
    return lines.end();
  }

  /** `end` gives the length of a last line that has no newline yet. */
  private lineReader(): { add(chunk: Buffer): void; end(): number } {
    let rest: Buffer = Buffer.alloc(0);
    return {
      add: (chunk) => {
        const bytes = rest.length > 0 && rest.length <= 2 * MAX_LINE_BYTES ? Buffer.concat([rest, chunk]) : chunk;
        const whole = bytes.lastIndexOf(NEWLINE) + 1;
        this.visitLines(bytes.subarray(0, whole));
        rest = bytes.subarray(whole);
      },
      end: () => {
        this.visitLines(rest);
        return rest.length;
      },
    };
  }

  private visitLines(bytes: Buffer): void {
    for (let found = bytes.indexOf(this.needle); found >= 0;) {
      const newline = bytes.indexOf(NEWLINE, found);
      const end = newline < 0 ? bytes.length : newline;
      const line = bytes.subarray(bytes.lastIndexOf(NEWLINE, found) + 1, end);
      const event = line.includes(WRITTEN) ? parseWrite(line.toString()) : undefined;
      if (event) this.visit(event);
      found = bytes.indexOf(this.needle, end);
    }
  }
}

function parseWrite(line: string): FleetEvent<StateWritten> | undefined {
  let event: unknown;
  try {
    event = JSON.parse(line.trim());
  } catch {
    return undefined;
  }
  if (!isObject(event) || event["event_type"] !== "state_written") return undefined;
  const { payload } = event;
  const whole = isObject(payload) && typeof payload["file"] === "string" && Number.isSafeInteger(payload["rev"]);
  return whole ? (event as unknown as FleetEvent<StateWritten>) : undefined;
}
