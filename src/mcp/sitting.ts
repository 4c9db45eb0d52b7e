import { isDeepStrictEqual } from "node:util";
import { LookingStore } from "../fleet/rights/looking-store.js";
import { openManifest, type UntypedFleet } from "../runtime/typescript/fleet.js";
import type { Recaller } from "./recaller.js";
import type { Me, ServedFleet } from "./served-fleet.js";

type Started = Me & { complete(): Promise<void> };

/** A connection's time in one run under one design: one invocation at most, which begins at its first action. */
export class Sitting {
  private readonly handle: UntypedFleet;
  private readonly calls = new Set<Promise<unknown>>();
  private started: Promise<Started> | undefined;
  private interruption: string | undefined;
  private ending: Promise<void> | undefined;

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

  during<Result>(call: Promise<Result>): Promise<Result> {
    this.calls.add(call);
    return call.finally(() => this.calls.delete(call));
  }

  /** Ends it once its calls have, though the client stays. */
  async interrupt(reason: string): Promise<void> {
    this.interruption = reason;
    await Promise.allSettled(this.calls);
    await this.end();
  }

  end(): Promise<void> {
    return (this.ending ??= this.finish());
  }

  /** Completing would also complete the handoffs that it took, which an interruption has left undone. */
  private async finish(): Promise<void> {
    const me = await this.started;
    const reason = this.fleet.agent === undefined ? undefined : this.interruption;
    const handoffs = reason === undefined ? undefined : me?.handoffs;
    try {
      for (const { id, holder } of (await handoffs?.list({ status: "taken" })) ?? []) {
        if (holder === me?.invocationId) await handoffs?.release(id, { reason });
      }
    } finally {
      await me?.complete();
    }
  }
}
