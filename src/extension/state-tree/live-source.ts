import type { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import * as vscode from "vscode";
import { channelTo, startWorker } from "../../base/worker-thread.js";
import type { Fleet } from "../../fleet/fleet.js";
import type { Lock } from "../../fleet/locks/lock.js";
import type { Address, Row } from "../../fleet/rows/row.js";
import { type FleetOutline, outlineOf } from "../../fleet/state/outline.js";
import type { ValuePath } from "../../fleet/state/snapshot.js";
import type { StateSummary } from "../../fleet/state/summary.js";
import type { HostCalls, WorkerCalls } from "../../fleet/state/worker-protocol.js";
import { showError } from "../notify.js";
import type { StateSource } from "./state-source.js";

interface Connection {
  worker: Worker;
  calls: BirpcReturn<WorkerCalls, HostCalls>;
}

/** The fleets' state as it is on disk. All reading is done by a worker, which runs only while there is a fleet. */
export class LiveSource implements StateSource, vscode.Disposable {
  readonly summaries = new Map<string, StateSummary>();
  private readonly changed = new vscode.EventEmitter<string>();
  readonly onDidChange = this.changed.event;
  private outlines: FleetOutline[] = [];
  private connection?: Connection;

  follow(fleets: readonly Fleet[]): void {
    this.outlines = fleets.map(outlineOf);
    for (const id of this.summaries.keys()) if (!this.isFollowed(id)) this.summaries.delete(id);
    if (fleets.length === 0) return this.disconnect();
    this.connection ??= this.connect();
    void this.connection.calls.follow(this.outlines);
  }

  async rows(fleetId: string, parents: (Address | undefined)[]): Promise<Row[][]> {
    const markSeconds = vscode.workspace.getConfiguration("fleetState.tree").get<number>("markSeconds", 0);
    return (await this.connection?.calls.rows(fleetId, parents, markSeconds * 1000)) ?? [];
  }

  async locks(fleetId: string): Promise<Lock[]> {
    return (await this.connection?.calls.locks(fleetId)) ?? [];
  }

  async valueText(fleetId: string, path: string, keys: ValuePath): Promise<string | undefined> {
    return this.connection?.calls.valueText(fleetId, path, keys);
  }

  /** Looks at every file again. */
  async refresh(): Promise<void> {
    await this.connection?.calls.refresh();
  }

  dispose(): void {
    this.disconnect();
    this.changed.dispose();
  }

  private isFollowed(fleetId: string): boolean {
    return this.outlines.some(({ id }) => id === fleetId);
  }

  private connect(): Connection {
    const worker = startWorker("state");
    const changed: HostCalls["changed"] = (fleetId, summary) => {
      if (!this.isFollowed(fleetId)) return;
      this.summaries.set(fleetId, summary);
      this.changed.fire(fleetId);
    };
    const calls = createBirpc<WorkerCalls, HostCalls>({ changed }, { ...channelTo(worker), eventNames: ["follow"] });
    worker.on("error", (error) => {
      this.disconnect();
      void showError(`The state tree has stopped updating: ${error.message}. Refresh it to start again.`);
    });
    return { worker, calls };
  }

  private disconnect(): void {
    this.connection?.calls.$close();
    void this.connection?.worker.terminate();
    this.connection = undefined;
  }
}
