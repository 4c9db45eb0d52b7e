import { statSync, watchFile } from "node:fs";
import { Refusal } from "../base/refusal.js";
import { orNothing } from "../base/or-nothing.js";
import { stampOf } from "../log/file-change.js";
import { type LoadedSpec, requireValid } from "../spec/spec-file.js";
import { ServedFleet } from "./served-fleet.js";

const POLL_MS = 500;

/** The spec as it is now. A right that an edit takes away is gone by the next call. */
export class WatchedSpec {
  private readonly file: string;
  private stamp: string | undefined;
  private served: ServedFleet | Refusal;

  /** Throws if the spec cannot be served. */
  constructor(
    private readonly load: () => LoadedSpec,
    private readonly agent: string | undefined,
  ) {
    const loaded = requireValid(load());
    this.file = loaded.file;
    this.served = new ServedFleet(loaded, agent);
  }

  /** Throws while the spec has errors, since nothing then says who may do what. */
  current(): ServedFleet {
    const stamp = orNothing(() => stampOf(statSync(this.file))) ?? "";
    if (stamp !== this.stamp) this.served = this.reload();
    this.stamp = stamp;
    if (this.served instanceof Refusal) throw this.served;
    return this.served;
  }

  onChange(listener: () => void): void {
    watchFile(this.file, { interval: POLL_MS, persistent: false }, listener);
  }

  private reload(): ServedFleet | Refusal {
    try {
      const loaded = this.load();
      const error = loaded.findings.find(({ severity }) => severity === "error");
      if (!error) return new ServedFleet(loaded, this.agent);
      // A finding may quote a part of the spec that is not this agent's.
      return new Refusal(
        `The spec has an error at ${this.file}:${error.line}, so nothing is served until it is mended. ` +
          "To see it, run: fleetstate validate",
      );
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }
}
