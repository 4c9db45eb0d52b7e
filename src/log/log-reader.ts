import type { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { channelTo, startWorker } from "../base/worker-thread.js";
import type { LogApi, LogOptions, LogStatus } from "./log-types.js";

export interface LogReaderEvents {
  statusChanged(status: LogStatus): void;
}

/** Open logs, indexed, searched and followed in a worker thread. `LogApi` describes the calls. */
export class LogReader implements LogApi, Disposable {
  private readonly worker: Worker;
  private readonly remote: BirpcReturn<LogApi, LogReaderEvents>;
  private readonly listeners = new Set<(status: LogStatus) => void>();

  constructor(options: LogOptions) {
    this.worker = startWorker("log-reader", options);
    this.remote = createBirpc<LogApi, LogReaderEvents>(
      { statusChanged: (status) => this.listeners.forEach((listener) => listener(status)) },
      channelTo(this.worker),
    );
    this.worker.on("error", (error) => this.remote.$close(error));
  }

  /** Tells of every change, at most every 15 ms, or every 100 ms while it is indexing. */
  onStatus(listener: (status: LogStatus) => void): { dispose(): void } {
    this.listeners.add(listener);
    return { dispose: () => void this.listeners.delete(listener) };
  }

  readonly status = this.forward("status");
  readonly settled = this.forward("settled");
  readonly resume = this.forward("resume");
  readonly setMapping = this.forward("setMapping");
  readonly setQuery = this.forward("setQuery");
  readonly page = this.forward("page");
  readonly lastRows = this.forward("lastRows");
  readonly snapshot = this.forward("snapshot");
  readonly detail = this.forward("detail");
  readonly positionOf = this.forward("positionOf");
  readonly findFailure = this.forward("findFailure");
  readonly facets = this.forward("facets");
  readonly histogram = this.forward("histogram");
  readonly complete = this.forward("complete");
  readonly runs = this.forward("runs");
  readonly timeline = this.forward("timeline");
  readonly exportTo = this.forward("exportTo");
  readonly cancelExport = this.forward("cancelExport");
  readonly copyMatches = this.forward("copyMatches");

  /** Calls that are still waiting are rejected. */
  dispose(): void {
    this.listeners.clear();
    this.remote.$close(new Error("The log was closed."));
    void this.worker.terminate();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  private forward<Name extends keyof LogApi>(name: Name): LogApi[Name] {
    // JSON, which a webview's calls come through, turns an argument that was left out into null.
    const call = (...args: unknown[]): unknown => {
      const given = name === "timeline" ? args : args.map((argument) => argument ?? undefined);
      return (this.remote[name] as (...args: unknown[]) => unknown)(...given);
    };
    return call as LogApi[Name];
  }
}
