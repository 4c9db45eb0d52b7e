import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isReallyInside } from "../../base/real-path.js";
import { LogFollower } from "../../log/log-follower.js";
import type { LogEntry } from "../../log/read-events.js";
import { LIVE_FOLDER } from "../../runtime/typescript/layout.js";
import { LoggedInvocations } from "./logged-invocations.js";
import { LoggedPhases } from "./logged-phases.js";
import { LoggedWrites } from "./logged-writes.js";
import type { FleetOutline } from "./outline.js";

/** How much of a log's past is read. All that is appended afterwards is read too. */
const TAIL_BYTES = 4_000_000;
const REST_MS = 100;

/** What the end of a fleet's log says of its agents and files, kept up to date. */
export class LogDigest {
  readonly ready: Promise<void>;
  invocations: LoggedInvocations;
  writes: LoggedWrites;
  phases = new LoggedPhases();
  private readonly follower?: LogFollower;

  constructor(
    private readonly outline: FleetOutline,
    onChange: () => void,
  ) {
    const { root, logFile, spec } = outline;
    const noInvocations = (): LoggedInvocations => new LoggedInvocations(() => existsSync(join(root, LIVE_FOLDER)));
    this.invocations = noInvocations();
    this.writes = new LoggedWrites(outline);
    if (isReallyInside(root, logFile)) {
      this.follower = new LogFollower(logFile, {
        mapping: spec?.eventMap,
        tailBytes: TAIL_BYTES,
        restMs: REST_MS,
        onEntries: (entries) => {
          this.add(entries);
          onChange();
        },
        onReset: () => {
          this.invocations = noInvocations();
          this.writes = new LoggedWrites(outline);
          this.phases = new LoggedPhases();
          onChange();
        },
      });
    }
    this.ready = this.follower?.ready ?? Promise.resolve();
  }

  dispose(): void {
    this.follower?.dispose();
  }

  private add(entries: LogEntry[]): void {
    const heard = statSync(this.outline.logFile, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    for (const entry of entries) {
      if (entry.kind !== "event") continue;
      // A time with no zone may be hours off, and the log's own is known.
      this.invocations.add(entry.zoneless ? { ...entry, time: undefined } : entry, heard);
      this.writes.add(entry);
      this.phases.add(entry);
    }
  }
}
