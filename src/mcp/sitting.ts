import { isDeepStrictEqual } from "node:util";
import { LookingStore } from "../fleet/rights/looking-store.js";
import type { RunSummary } from "../runtime/typescript/api.js";
import { openManifest, type UntypedFleet } from "../runtime/typescript/fleet.js";
import type { Recaller } from "./recaller.js";
import type { Me, ServedFleet } from "./served-fleet.js";

type Started = Me & { complete(): Promise<void> };

/** A connection's time in one run under one design: one invocation at most, which begins at its first action. */
export class Sitting {
  private readonly handle: UntypedFleet;
  private readonly calls = new Set<Promise<unknown>>();
  private started: Promise<Started> | undefined;

  constructor(
    private readonly fleet: ServedFleet,
    readonly run: string,
    recaller: Recaller,
  ) {
    const { manifest, root, agent } = fleet;
    const store = agent === undefined ? new LookingStore(root, manifest.events.file, manifest.locks) : undefined;
    const tools = { of: () => recaller.callerFor(fleet, agent) };
    this.handle = openManifest(manifest, { root, runId: run, store, tools });
  }

  get hasStarted(): boolean {
    return this.started !== undefined;
  }

  /** An edit that only changes a description, say, leaves the invocation and what it holds alone. */
  suits({ manifest, root }: ServedFleet): boolean {
    return root === this.fleet.root && isDeepStrictEqual(manifest, this.fleet.manifest);
  }

  /** With no agent this is the operator, over a store that cannot write. The tools keep it to what all may read. */
  me(): Promise<Me> {
    const { agent } = this.fleet;
    return (this.started ??= (agent === undefined ? this.handle.operator() : this.handle.agent(agent))
      .start()
      .catch((error: unknown) => {
        this.started = undefined;
        throw error;
      }));
  }

  summary(): Promise<RunSummary> {
    return this.handle.summary();
  }

  during<Result>(call: Promise<Result>): Promise<Result> {
    this.calls.add(call);
    return call.finally(() => this.calls.delete(call));
  }

  /** Ends it though the client stays. A handoff that it had taken is not done, so it goes back to the inbox. */
  async interrupt(reason: string): Promise<void> {
    await Promise.allSettled(this.calls);
    const me = this.fleet.agent === undefined ? undefined : await this.started;
    try {
      for (const { id, holder } of (await me?.handoffs?.list({ status: "taken" })) ?? []) {
        if (holder === me?.invocationId) await me.handoffs?.release(id, { reason });
      }
    } finally {
      await this.end();
    }
  }

  async end(): Promise<void> {
    await (await this.started)?.complete();
  }
}
