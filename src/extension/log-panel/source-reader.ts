import type { Worker } from "node:worker_threads";
import { Refusal } from "../../base/refusal.js";
import { startWorker } from "../../base/worker-thread.js";
import { LogReader } from "../../log/log-reader.js";
import type { FieldMapping, LogApi } from "../../log/log-types.js";
import type { FoundLogs } from "./find-logs.worker.js";
import { isFolder, type LogSource } from "./log-source.js";

/** Reads a source. When a folder gains or loses a log, a new reader takes over once it has caught up. */
export class SourceReader {
  /** Positions from before a takeover mean nothing after it. */
  takeovers = 0;
  onChange = (): void => undefined;
  private current: Promise<LogReader>;
  query = "";
  private successor?: LogReader;
  private readonly readers = new Set<LogReader>();
  private readonly calls = new Set<Promise<unknown>>();
  private readonly finder?: Worker;

  constructor(
    private readonly source: LogSource,
    private mapping: FieldMapping,
  ) {
    if (!source.chosen.some(isFolder)) {
      this.current = Promise.resolve(this.open(source.chosen));
      return;
    }
    const finder = startWorker("find-logs", source.chosen);
    this.finder = finder;
    this.current = new Promise((resolve, reject) => {
      finder.on("error", reject).once("message", (first: FoundLogs) => {
        if ("problem" in first) return reject(new Refusal(first.problem));
        resolve(this.open(first.logs));
        finder.on("message", (found: FoundLogs) => {
          // A folder that is empty for a moment keeps the logs that it had.
          if ("logs" in found) this.takeOver(found.logs).catch(() => undefined);
        });
      });
    });
    // The view hears of it with its first call.
    this.current.catch(() => undefined);
  }

  /** One reader serves the whole of `work`. */
  use<Result>(work: (reader: LogApi) => Promise<Result>): Promise<Result> {
    const call = this.current.then(work).finally(() => this.calls.delete(call));
    this.calls.add(call);
    return call;
  }

  /** For a query with no mistakes. False if it is the one in force. */
  setQuery(query: string): boolean {
    if (query === this.query) return false;
    this.query = query;
    // The view hears of a reader's failure with its next frame.
    this.tellAll((reader) => reader.setQuery(query)).catch(() => undefined);
    return true;
  }

  setMapping(mapping: FieldMapping): Promise<void> {
    this.mapping = mapping;
    return this.tellAll((reader) => reader.setMapping(mapping));
  }

  dispose(): void {
    void this.finder?.removeAllListeners("message").terminate();
    for (const reader of this.readers) this.close(reader);
  }

  private tellAll<Result>(tell: (reader: LogApi) => Promise<Result>): Promise<Result> {
    if (this.successor) tell(this.successor).catch(() => undefined);
    return this.use(tell);
  }

  private open(paths: string[]): LogReader {
    const reader = new LogReader({ ...this.source.options, paths, mapping: this.mapping, paused: true });
    reader.onStatus(() => this.onChange());
    this.readers.add(reader);
    return reader;
  }

  private close(reader: LogReader): void {
    this.readers.delete(reader);
    reader.dispose();
  }

  /** It fails if it is overtaken by a later list, or the view is closed. */
  private async takeOver(paths: string[]): Promise<void> {
    if (this.successor) this.close(this.successor);
    const successor = (this.successor = this.open(paths));
    await successor.setQuery(this.query);
    await successor.settled();

    const [old, unfinished] = [this.current, [...this.calls]];
    this.current = Promise.resolve(successor);
    this.successor = undefined;
    this.takeovers++;
    this.onChange();
    await Promise.allSettled(unfinished);
    this.close(await old);
  }
}
