import { statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "../base/refusal.js";
import { orNothing } from "./cache-entries.js";
import { detectRules, SAMPLE_BYTES, sampleRecords } from "./dialect/detect-dialect.js";
import { Dialect } from "./dialect/dialect.js";
import type { LogEntry } from "./dialect/log-event.js";
import { changeSince, type FileMark, markOf, stampOf } from "./file-change.js";
import type { FieldMapping } from "./log-types.js";
import { nextBatch, tailStart } from "./read-events.js";
import { type OpenedLog, openLog } from "./records/log-file.js";
import { RowCursor } from "./records/row-cursor.js";
import { watchFiles } from "./watch-files.js";

export interface FollowOptions {
  mapping?: FieldMapping;
  /** Begin about this many bytes before the end, also after a reset. If that skips any, lines are 0. */
  tailBytes?: number;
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
  private current: { log: OpenedLog; mark: FileMark; dialect: Dialect; offset: number; line: number } | undefined;
  private seenStamp: string | undefined;
  private queue = Promise.resolve();
  private queued = false;
  private disposed = false;

  constructor(
    private readonly path: string,
    private readonly options: FollowOptions,
  ) {
    this.watcher = watchFiles([path], () => void this.catchUp());
    this.ready = this.catchUp();
  }

  /** Resolves when all that the file holds now has been given. */
  catchUp(): Promise<void> {
    if (this.queued) return this.queue;
    this.queued = true;
    this.queue = this.queue
      .then(() => {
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
    const change = this.current && (log ? changeSince(this.current.mark, log) : "deleted");
    if (change === "truncated" || change === "replaced" || change === "deleted") {
      if (log?.stats.ino !== this.current?.mark.inode) await this.finishRotatedFile();
      this.close();
      if (!this.disposed) this.options.onReset?.(change);
    }
    if (!log) return;

    const before = this.current;
    this.close();
    const offset = before?.offset ?? tailStart(log.file, this.options.tailBytes);
    const isSettled = before !== undefined && before.mark.size >= SAMPLE_BYTES;
    const dialect = isSettled
      ? before.dialect
      : new Dialect(detectRules(sampleRecords(log.file), this.options.mapping));
    this.current = { log, mark: markOf(log), dialect, offset, line: before?.line ?? (offset === 0 ? 1 : -Infinity) };
    await this.deliver();
  }

  /** What was appended just before a log was renamed away can still be read through its descriptor. */
  private async finishRotatedFile(): Promise<void> {
    if (!this.current) return;
    this.current.log.file = this.current.log.file.grown();
    await this.deliver();
  }

  private async deliver(): Promise<void> {
    const current = this.current!;
    const cursor = new RowCursor(current.log.file, { from: current.offset, line: current.line, growing: true });
    while (!this.disposed) {
      const batch = nextBatch(cursor, this.path, current.dialect);
      current.offset = cursor.offset;
      current.line = cursor.line;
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
