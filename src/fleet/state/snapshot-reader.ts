import { posix } from "node:path";
import { readLock } from "../locks/read-lock.js";
import { shownRun } from "./coordinated-runs.js";
import { CoordinationReader } from "./coordination-state.js";
import { FileStates } from "./file-states.js";
import { listFleet } from "./listing.js";
import { currentRun, liveInvocations } from "./live-invocations.js";
import type { LogDigest } from "./log-digest.js";
import type { FleetOutline } from "./outline.js";
import { promisedPieces } from "./promised.js";
import { Scope } from "./scope.js";
import type { FleetSnapshot } from "./snapshot.js";

/** Takes snapshots of a fleet's folder, each of which knows what has changed. It takes no lock and writes nothing. */
export class SnapshotReader {
  /** The folders that the last snapshot was drawn from. */
  folders: string[] = [];
  private readonly files: FileStates;
  private readonly coordination: CoordinationReader;

  constructor(
    private readonly outline: FleetOutline,
    private readonly log: LogDigest,
  ) {
    this.files = new FileStates(outline);
    this.coordination = new CoordinationReader(outline, log);
  }

  /** From the next snapshot on, this file's values are read. */
  open(path: string): void {
    this.files.open(path);
  }

  /** With `touched`, only those paths and new ones are looked at again. */
  read(touched?: ReadonlySet<string>, now: number = Date.now()): FleetSnapshot {
    const { root, leaseMs, pieces } = this.outline;
    const run = currentRun(root);
    const coordinated = shownRun(this.outline, run);
    const scope = new Scope(this.outline, this.outline.spec ? [] : this.log.writes.paths(), coordinated);
    const listing = listFleet(root, scope);
    this.folders = listing.folders;

    const locks = listing.locks.flatMap((lock) => readLock(root, lock, leaseMs, now) ?? []);
    const committing = new Set(locks.filter(({ form }) => form === "token").map(({ file }) => file));
    const changed = touched && new Set([...touched].map(fileOfHead));
    const isTouched = changed && ((path: string): boolean => changed.has(path));
    const files = this.log.writes.credit(this.files.update(listing.files, { now, scope, run, isTouched, committing }));
    const invocations = this.log.invocations.merged(liveInvocations(root, now), run, now);
    const coordination = this.coordination.read(coordinated, touched);
    const promised = promisedPieces(pieces, files, run);
    return { run, files, promised, locks, invocations, gaps: listing.gaps, coordination };
  }
}

function fileOfHead(path: string): string {
  const name = /^\.(.+)\.head$/.exec(posix.basename(path))?.[1];
  return name === undefined ? path : posix.join(posix.dirname(path), name);
}
