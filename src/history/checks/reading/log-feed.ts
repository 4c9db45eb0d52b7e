import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { orNothing } from "../../../base/or-nothing.js";
import { detectRules, SAMPLE_BYTES, sampleRecords } from "../../../log/dialect/detect-dialect.js";
import { Dialect } from "../../../log/dialect/dialect.js";
import { changeSince, type FileMark, markOf, stampOf } from "../../../log/file-change.js";
import { segmentsOf } from "../../../log/find-logs.js";
import type { FieldMapping } from "../../../log/log-types.js";
import { type OpenedLog, openLog } from "../../../log/records/log-file.js";
import type { EventSchemas } from "../event-schemas/event-misfits.js";
import type { Step } from "../step.js";
import { StepCursor } from "./step-cursor.js";
import { type Reached, readInThread } from "./thread/read-in-thread.js";

const STEPS_PER_TURN = 4096;
/** A file that was written to and kept its length may have been edited. Up to this size it is read again to be sure. */
const REREAD_BYTES = 8 << 20;
/** Less than this is read before a second thread would be up to speed. */
const THREAD_BYTES = 24 << 20;

export interface FeedOptions {
  /** Several logs are merged by time. */
  logs: readonly string[];
  /** The segments in its `.fleet/archive` come before the first log. Default: beside each log. */
  root?: string;
  mapping?: FieldMapping;
  /** A second thread that reads the events also checks them against these. */
  schemas?: EventSchemas;
  /** From how many unread bytes on there is one. */
  threadBytes?: number;
  /** Makes `catchUp` reject. The feed is of no use afterwards. */
  signal?: AbortSignal;
}

/** A last line with no end: a cut one, or one that is still being written. */
export interface Tail {
  step: Step;
  modified: number;
}

interface Position {
  mark: FileMark;
  dialect: Dialect;
  offset: number;
  line: number;
}

interface Reading {
  path: string;
  log: OpenedLog;
  dialect: Dialect;
  cursor: StepCursor;
  reached: Reached;
  /** The step that is next from this log, and its time or else that of the one before. */
  step?: Step;
  time: number;
}

/** Gives each step of some logs and their segments once, going on from where it stopped. */
export class LogFeed {
  readonly tails = new Map<string, Tail>();
  /** When a log was last written to. */
  modified = 0;
  private segments: string[] | undefined;
  private readonly positions = new Map<string, Position>();

  constructor(
    private readonly options: FeedOptions,
    private readonly take: (step: Step) => void,
  ) {}

  /** False if what was given before is no longer what the logs hold. The caller then starts afresh. */
  async catchUp(): Promise<boolean> {
    const segments = this.listSegments();
    if (this.segments && !isDeepStrictEqual(segments, this.segments)) return false;
    for (const segment of this.segments ? [] : segments) await this.read([segment], false);
    this.segments = segments;
    // A rotation while this was reading would leave a hole.
    return (await this.read(this.options.logs, true)) && isDeepStrictEqual(this.listSegments(), segments);
  }

  private listSegments(): string[] {
    const { logs, root } = this.options;
    return [...new Set(logs.flatMap((log, index) => segmentsOf(log, index === 0 ? root : undefined).slice(0, -1)))];
  }

  private async read(paths: readonly string[], growing: boolean): Promise<boolean> {
    const opened: OpenedLog[] = [];
    try {
      const readings: Reading[] = [];
      for (const path of paths) {
        const known = this.positions.get(path);
        if (known && known.mark.stamp === orNothing(() => stampOf(statSync(path)))) continue;
        const log = await openLog(path);
        if (log) opened.push(log);
        const dialect = log && this.dialectOf(log, known);
        if (known && !(log && dialect === known.dialect && continues(known.mark, log))) return false;
        if (!log || !dialect) continue;
        const cursor = new StepCursor(log.file, path, dialect, { from: known?.offset, line: known?.line, growing });
        readings.push({ path, log, dialect, cursor, reached: cursor.rows, time: -Infinity });
      }
      await (readings.length === 1 ? this.drain(readings[0]!, growing) : this.merge(readings));
      if (growing) for (const reading of readings) this.remember(reading);
      return true;
    } finally {
      for (const { file } of opened) file[Symbol.dispose]();
    }
  }

  private dialectOf({ file }: OpenedLog, known: Position | undefined): Dialect {
    if (known && known.mark.size >= SAMPLE_BYTES) return known.dialect;
    const rules = detectRules(sampleRecords(file), this.options.mapping);
    return known && isDeepStrictEqual(rules, known.dialect.rules) ? known.dialect : new Dialect(rules);
  }

  private async drain(reading: Reading, growing: boolean): Promise<void> {
    const { path, log, dialect, cursor, reached } = reading;
    const { schemas, signal, threadBytes = availableParallelism() > 1 ? THREAD_BYTES : Infinity } = this.options;
    if (log.file.size - reached.offset >= threadBytes) {
      const stretch = { path, schemas, from: reached.offset, line: reached.line, growing };
      reading.reached = await readInThread(log.file, dialect, stretch, this.take, signal);
    } else while (this.takeSome(cursor)) await this.pause();
  }

  private pause(): Promise<void> {
    return nextTurn(undefined, { signal: this.options.signal });
  }

  private takeSome(cursor: StepCursor): boolean {
    for (let count = 0; count < STEPS_PER_TURN; count++) {
      const step = cursor.next();
      if (!step) return false;
      this.take(step);
    }
    return true;
  }

  private async merge(readings: Reading[]): Promise<void> {
    const latestFirst: Reading[] = [];
    const advance = (reading: Reading): void => {
      reading.step = reading.cursor.next();
      if (!reading.step) return;
      reading.time = reading.step.time ?? reading.time;
      latestFirst.splice(latestFirst.findLastIndex(({ time }) => time >= reading.time) + 1, 0, reading);
    };
    readings.toReversed().forEach(advance);
    for (let count = 1, reading = latestFirst.pop(); reading; count++, reading = latestFirst.pop()) {
      this.take(reading.step!);
      advance(reading);
      if (count % STEPS_PER_TURN === 0) await this.pause();
    }
  }

  private remember({ path, log, dialect, reached }: Reading): void {
    const { offset, line, waiting } = reached;
    this.positions.set(path, { mark: markOf(log), dialect, offset, line });
    this.modified = Math.max(this.modified, log.stats.mtimeMs);
    const step = waiting ? new StepCursor(log.file, path, dialect, { from: offset, line }).next() : undefined;
    if (step) this.tails.set(path, { step, modified: log.stats.mtimeMs });
    else this.tails.delete(path);
  }
}

function continues(mark: FileMark, log: OpenedLog): boolean {
  const change = changeSince(mark, log);
  return change === "none" || change === "appended" || (change === "touched" && mark.size > REREAD_BYTES);
}
