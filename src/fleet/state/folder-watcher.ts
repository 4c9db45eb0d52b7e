import { type FSWatcher, statSync, watch } from "node:fs";
import { join } from "node:path";
import { orNothing } from "../../base/or-nothing.js";

/** Watches are a resource that the whole machine shares. The poll covers the other folders. */
const MAX_WATCHES = 200;

/** Reports the paths that change in some folders under a root. It watches folders, since commits replace files. */
export class FolderWatcher {
  private readonly watches = new Map<string, { watcher: FSWatcher; identity: string }>();

  /** `report` gets no path when the system did not say which one changed. */
  constructor(
    private readonly root: string,
    private readonly report: (path?: string) => void,
  ) {}

  /** Watches these folders and no others. Gives whether any is new, in which case a change may have been missed. */
  cover(folders: readonly string[]): boolean {
    // Where there are too many, the last are likely to be those of the newest runs.
    const half = MAX_WATCHES / 2;
    const chosen = new Set(
      folders.length > MAX_WATCHES ? [...folders.slice(0, half), ...folders.slice(-half)] : folders,
    );
    for (const [folder, { identity }] of this.watches) {
      if (!chosen.has(folder) || identity !== this.identityOf(folder)) this.drop(folder);
    }
    const before = this.watches.size;
    for (const folder of chosen) if (!this.watches.has(folder)) this.add(folder);
    return this.watches.size > before;
  }

  dispose(): void {
    this.cover([]);
  }

  private add(folder: string): void {
    const identity = this.identityOf(folder);
    if (identity === undefined) return;
    try {
      const watcher = watch(join(this.root, folder), (_event, name) =>
        this.report(name === null ? undefined : folder ? `${folder}/${name}` : name),
      );
      watcher.on("error", () => this.drop(folder));
      this.watches.set(folder, { watcher, identity });
    } catch {
      // The folder has just gone, or the system has no watches left. Either way the poll sees what happens.
    }
  }

  private drop(folder: string): void {
    this.watches.get(folder)?.watcher.close();
    this.watches.delete(folder);
  }

  /** A watch stays with a folder that was deleted, and tells nothing of a new one with its name. */
  private identityOf(folder: string): string | undefined {
    const stats = orNothing(() => statSync(join(this.root, folder), { throwIfNoEntry: false }));
    return stats && `${stats.ino}:${stats.birthtimeMs}`;
  }
}
