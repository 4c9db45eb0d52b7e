import { isObject } from "../../runtime/typescript/json-value.js";
import { orNothing } from "../../base/or-nothing.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import type { FleetEvent } from "../../runtime/typescript/event.js";
import type { Memory } from "../../runtime/typescript/memory-types.js";
import { lineEnd, NEWLINE } from "../../runtime/typescript/record-lines.js";
import type { Store } from "../../runtime/typescript/store.js";

const READ_BYTES = 8 << 20;

export type Provenance = Pick<Memory, "agent" | "run" | "time">;

/** The log's own hash is of the line, which Python may spell otherwise than JavaScript: `1.0` for `1`. */
export function recordKey(record: unknown): string {
  return contentHash(JSON.stringify(record));
}

/** Who wrote a record, or one key of a shared file, and when. Only the log knows, and only a piece's own lines are parsed. */
export class LoggedCommits {
  private readonly needle: Buffer;
  private readonly appends = new Map<string, { offset: number; provenance: Provenance }[]>();
  private readonly writes = new Map<string, Provenance & { rev: unknown }>();
  private offset = 0;
  private firstLine: Buffer = Buffer.alloc(0);

  constructor(
    private readonly store: Store,
    private readonly logFile: string,
    piece: string,
  ) {
    this.needle = Buffer.from(`"piece":${JSON.stringify(piece)}`);
  }

  /** Of the records with one key, in the order in which they stand in the file. */
  ofRecord(file: string, key: string, occurrence: number): Provenance | undefined {
    return this.appends.get(`${key} ${file}`)?.[occurrence]?.provenance;
  }

  ofWrite(file: string, rev: number): Provenance | undefined {
    const last = this.writes.get(file);
    return last?.rev === rev ? { agent: last.agent, run: last.run, time: last.time } : undefined;
  }

  readNew(): void {
    // After a rotation the log begins with another event.
    const firstLine = this.store.readPart(this.logFile, 0, 256) ?? Buffer.alloc(0);
    if (!firstLine.equals(this.firstLine)) [this.firstLine, this.offset] = [firstLine, 0];
    for (;;) {
      const part = this.store.readPart(this.logFile, this.offset, READ_BYTES) ?? Buffer.alloc(0);
      const lines = part.subarray(0, part.lastIndexOf(NEWLINE) + 1);
      for (let at = lines.indexOf(this.needle); at >= 0; at = lines.indexOf(this.needle, lineEnd(lines, at))) {
        this.note(lines.toString("utf8", lines.lastIndexOf(NEWLINE, at) + 1, lineEnd(lines, at)));
      }
      if (part.length < READ_BYTES) return void (this.offset += lines.length);
      this.offset += lines.length || part.length;
    }
  }

  private note(line: string): void {
    const event = orNothing(() => JSON.parse(line) as FleetEvent);
    if (!isObject(event?.payload) || typeof event.payload.file !== "string") return;
    const { file, rev } = event.payload;
    const provenance = { agent: event.agent_id, run: event.run_id, time: event.timestamp };
    if (event.event_type === "state_appended") this.noteAppend(file, event.payload, provenance);
    if (event.event_type === "state_written") this.writes.set(file, { ...provenance, rev });
  }

  private noteAppend(file: string, { offset, bytes, hash }: Record<string, unknown>, provenance: Provenance): void {
    const line = orNothing(() => this.store.readPart(file, Number(offset), Number(bytes)));
    if (!line || contentHash(line) !== hash) return;
    const key = `${orNothing(() => recordKey(JSON.parse(line.toString())))} ${file}`;
    const known = this.appends.get(key) ?? [];
    // Events may be logged twice, and a little out of order.
    const before = known.findLastIndex((each) => each.offset <= Number(offset));
    if (known[before]?.offset !== offset) known.splice(before + 1, 0, { offset: Number(offset), provenance });
    this.appends.set(key, known);
  }
}
