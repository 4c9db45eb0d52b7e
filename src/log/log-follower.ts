import { statSync } from "node:fs";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/refusal.js";
import { orNothing } from "../base/or-nothing.js";
import { detectRules, SAMPLE_BYTES, sampleRecords } from "./dialect/detect-dialect.js";
import { Dialect } from "./dialect/dialect.js";
import type { LogEntry } from "./dialect/log-event.js";
import { changeSince, type FileMark, markOf, stampOf } from "./file-change.js";
import type { FieldMapping } from "./log-types.js";
import { nextBatch, tailStart } from "./read-events.js";
import { type OpenedLog, openLog } from "./records/log-file.js";
import { RowCursor } from "./records/row-cursor.js";
import { watchFiles } from "./watch-files.js";

export interface ReadPosition {
  mark: FileMark;
  offset: number;
  line: number;
}

export interface FollowOptions {
  mapping?: FieldMapping;
  /** Begin about this many bytes before the end, also after a reset. If that skips any, lines are 0. */
  tailBytes?: number;
  /** The least time between two reads. A busy log is then read in a few large batches, which costs far less. */
  restMs?: number;
  /** Go on from where the file has been read to already, unless it is no longer that file. */
  resume?: ReadPosition;
  /** Reading waits for a promise that this returns. */
  onEntries: (entries: LogEntry[]) => void | Promise<void>;
  /** The entries so far are no longer the file's. Those of its new content follow. */
  onReset?: (reason: "truncated" | "replaced" | "deleted") => void;
  /** The file cannot be read for now, and why. */
  onProblem?: (message: string) => void;
}

/** Gives a log's entries as they are written, in the caller's thread and with no index. */
export class LogFollower implements Disposable {
  /** Resolves when what the file held at first has been given. */
  readonly ready: Promise<void>;
  private readonly watcher: Disposable;
  private position: ReadPosition | undefined;
  private current: { log: OpenedLog; dialect: Dialect } | undefined;
  private seenStamp: string | undefined;
  private queue = Promise.resolve();
  private queued = false;
  private disposed = false;
  private restUntil = 0;

  constructor(
    private readonly path: string,
    private readonly options: FollowOptions,
  ) {
    this.position = options.resume;
    this.watcher = watchFiles([path], () => void this.catchUp());
    this.ready = this.catchUp();
  }

  /** Resolves when all that the file holds now has been given. */
  catchUp(): Promise<void> {
    if (this.queued) return this.queue;
    this.queued = true;
    this.queue = this.queue
      .then(async () => {
        const rest = this.restUntil - performance.now();
        if (rest > 0) await sleep(rest);
        this.restUntil = performance.now() + (this.options.restMs ?? 0);
        this.queued = false;
        return this.refresh();
      })
      .catch((error) => this.options.onProblem?.(messageOf(error)));
    return this.queue;
  }

  dispose(): void {
    this.disposed = true;
    this.watcher[Symbol.dispose]();
    this.queue = this.queue.then(() => this.close());
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  private async refresh(): Promise<void> {
    const stamp = orNothing(() => stampOf(statSync(this.path)));
    if (this.disposed || stamp === this.seenStamp) return;
    this.seenStamp = stamp;

    const log = await openLog(this.path);
    const change = this.position && (log ? changeSince(this.position.mark, log) : "deleted");
    if (change === "truncated" || change === "replaced" || change === "deleted") {
      if (log?.stats.ino !== this.position?.mark.inode) await this.finishRotatedFile();
      this.close();
      this.position = undefined;
      if (!this.disposed) this.options.onReset?.(change);
    }
    if (!log) return;

    const before = this.position;
    const settled = before && before.mark.size >= SAMPLE_BYTES ? this.current?.dialect : undefined;
    this.close();
    this.current = { log, dialect: settled ?? new Dialect(detectRules(sampleRecords(log.file), this.options.mapping)) };
    const offset = before?.offset ?? tailStart(log.file, this.options.tailBytes);
    this.position = { mark: markOf(log), offset, line: before?.line ?? (offset === 0 ? 1 : -Infinity) };
    await this.deliver();
  }

  /** What was appended just before a log was renamed away can still be read through its descriptor. */
  private async finishRotatedFile(): Promise<void> {
    if (!this.current) return;
    this.current.log.file = this.current.log.file.grown();
    await this.deliver();
  }

  private async deliver(): Promise<void> {
    const { log, dialect } = this.current!;
    const position = this.position!;
    const cursor = new RowCursor(log.file, { from: position.offset, line: position.line, growing: true });
    while (!this.disposed) {
      const batch = nextBatch(cursor, this.path, dialect);
      position.offset = cursor.offset;
      position.line = cursor.line;
      if (batch.length === 0) return;
      await this.options.onEntries(batch);
      await nextTurn();
    }
  }

  private close(): void {
    this.current?.log.file[Symbol.dispose]();
    this.current = undefined;
  }
}
