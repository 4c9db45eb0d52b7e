import { FLEET_FOLDER, LIVE_FOLDER } from "../../runtime/typescript/layout.js";
import { FolderWatcher } from "./folder-watcher.js";
import { LogDigest } from "./log-digest.js";
import type { FleetOutline } from "./outline.js";
import type { FleetSnapshot } from "./snapshot.js";
import { SnapshotReader } from "./snapshot-reader.js";
import { TransitionLogs } from "./transition-logs.js";

/** Long enough to gather the steps of one commit. */
const GATHER_MS = 15;
const SHORTEST_REST_MS = 100;
const SHORTEST_POLL_MS = 2000;
/** However large the fleet, following it takes a quarter of a core at most, and polling it a fiftieth. */
const REST_FACTOR = 3;
const POLL_FACTOR = 50;
const RECHECK_FACTOR = 20;
/** Asks for a snapshot in which no known file is read again. */
const NO_FILE = "";

/** Keeps a fleet's snapshot up to date: at once when the system reports a change, and by a slow poll in any case. */
export class LiveState {
  snapshot: FleetSnapshot;
  /** Resolves when the snapshot also holds what the log says. */
  readonly ready: Promise<void>;
  private readonly log: LogDigest;
  private readonly reader: SnapshotReader;
  private readonly transitionLogs: TransitionLogs;
  private readonly watcher: FolderWatcher;
  /** Undefined when anything may have changed. */
  private touched: Set<string> | undefined = new Set();
  private restUntil = 0;
  private isDisposed = false;
  private pending?: NodeJS.Timeout;
  private poll?: NodeJS.Timeout;
  private recheck?: NodeJS.Timeout;

  constructor(
    readonly outline: FleetOutline,
    private readonly onSnapshot: (snapshot: FleetSnapshot) => void,
  ) {
    this.log = new LogDigest(outline, () => this.touch(NO_FILE));
    this.reader = new SnapshotReader(outline, this.log);
    this.transitionLogs = new TransitionLogs(outline, () => this.touch(NO_FILE));
    this.watcher = new FolderWatcher(outline.root, (path) => this.touch(path));
    this.snapshot = this.read(undefined);
    this.ready = this.log.ready.then(() => this.update());
  }

  /** Looks at every file again, now. */
  refresh(): void {
    this.touched = undefined;
    this.update();
  }

  /** Reads the values of a JSON file that was left unread, and follows them from now on. */
  open(path: string): void {
    this.reader.open(path);
    this.update();
  }

  dispose(): void {
    clearTimeout(this.pending);
    clearTimeout(this.poll);
    clearTimeout(this.recheck);
    this.watcher.dispose();
    this.log.dispose();
    this.isDisposed = true;
  }

  private touch(path?: string): void {
    if (path === undefined) this.touched = undefined;
    else this.touched?.add(path);
    this.pending ??= setTimeout(() => this.update(), Math.max(GATHER_MS, this.restUntil - performance.now()));
  }

  private update(): void {
    if (this.isDisposed) return;
    const { touched } = this;
    clearTimeout(this.pending);
    this.pending = undefined;
    this.touched = new Set();
    this.snapshot = this.read(touched);
    this.onSnapshot(this.snapshot);
  }

  private read(touched: Set<string> | undefined): FleetSnapshot {
    const began = performance.now();
    const snapshot = this.reader.read(touched);
    const cost = performance.now() - began;
    this.restUntil = performance.now() + Math.max(SHORTEST_REST_MS, cost * REST_FACTOR);
    if (!touched) {
      clearTimeout(this.poll);
      this.poll = setTimeout(() => this.touch(), Math.max(SHORTEST_POLL_MS, cost * POLL_FACTOR));
    }
    // What was written in a folder before its watch began raised no report.
    if (this.watcher.cover([FLEET_FOLDER, LIVE_FOLDER, ...this.reader.folders])) this.touch();
    // Agents die, leases run out and faults persist with no change on disk. A large fleet's poll is too slow for that.
    clearTimeout(this.recheck);
    const hasFault = snapshot.files.some(({ content }) => content?.fault?.kind === "corrupt");
    if (hasFault || snapshot.locks.length + snapshot.invocations.length > 0) {
      this.recheck = setTimeout(() => this.touch(NO_FILE), Math.max(SHORTEST_POLL_MS, cost * RECHECK_FACTOR));
    }
    return { ...snapshot, transitionLogs: this.transitionLogs.among(snapshot.files) };
  }
}
