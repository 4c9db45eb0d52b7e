import { FolderWatcher } from "../state/folder-watcher.js";

const GATHER_MS = 20;
/** A lease ends with no change on disk. */
const TICK_MS = 1000;
const SHORTEST_POLL_MS = 3000;
/** However much there is, following it takes a fifth of a core at most, and polling it a fiftieth. */
const REST_FACTOR = 4;
const POLL_FACTOR = 50;

export interface Followed {
  /** Relative to the root. They need not exist. */
  folders: () => readonly string[];
  /** With no paths, anything may have changed. */
  refresh: (touched: ReadonlySet<string> | undefined) => void;
}

/** Refreshes a read model: now, at once when the system reports a change, and by a slow poll in any case. */
export class Follower {
  private readonly watcher: FolderWatcher;
  private touched: Set<string> | undefined;
  private timer?: NodeJS.Timeout;
  private isDue = false;
  private restUntil = 0;
  private pollAt = 0;

  constructor(
    root: string,
    private readonly followed: Followed,
  ) {
    this.watcher = new FolderWatcher(root, (path) => this.touch(path));
    this.update();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watcher.dispose();
  }

  private touch(path?: string): void {
    if (path === undefined) this.touched = undefined;
    else this.touched?.add(path);
    if (this.isDue) return;
    this.isDue = true;
    this.updateIn(Math.max(GATHER_MS, this.restUntil - performance.now()));
  }

  private updateIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.update(), ms);
  }

  private update(): void {
    const began = performance.now();
    // What was written in a folder before its watch began raised no report.
    const hasNewFolder = this.watcher.cover(this.followed.folders());
    const touched = hasNewFolder || began >= this.pollAt ? undefined : this.touched;
    this.touched = new Set();
    this.isDue = false;
    this.followed.refresh(touched);
    const now = performance.now();
    this.restUntil = now + (touched ? (now - began) * REST_FACTOR : 0);
    if (!touched) this.pollAt = now + Math.max(SHORTEST_POLL_MS, (now - began) * POLL_FACTOR);
    this.updateIn(TICK_MS);
  }
}
