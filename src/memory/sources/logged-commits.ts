import { isRecord } from "../../base/json-tree.js";
import { orNothing } from "../../log/cache-entries.js";
import type { FleetEvent } from "../../runtime/typescript/event.js";
import type { Memory } from "../../runtime/typescript/memory-types.js";
import { lineEnd, NEWLINE } from "../../runtime/typescript/record-lines.js";
import type { Store } from "../../runtime/typescript/store.js";

const READ_BYTES = 8 << 20;

export type Provenance = Pick<Memory, "agent" | "run" | "time">;

/** Who wrote a record, or one key of a shared file, and when. Only the log knows, and only a piece's own lines are parsed. */
export class LoggedCommits {
  private readonly needle: Buffer;
  private readonly appends = new Map<string, Provenance>();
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

  ofRecord(file: string, hash: string): Provenance | undefined {
    return this.appends.get(`${hash} ${file}`);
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
    if (!isRecord(event?.payload) || typeof event.payload.file !== "string") return;
    const { file, hash, rev } = event.payload;
    const provenance = { agent: event.agent_id, run: event.run_id, time: event.timestamp };
    if (event.event_type === "state_appended") this.appends.set(`${String(hash)} ${file}`, provenance);
    if (event.event_type === "state_written") this.writes.set(file, { ...provenance, rev });
  }
}
