import { closeSync, existsSync, openSync } from "node:fs";
import { join } from "node:path";
import { contentHash } from "./content-hash.js";
import { syncFolder, withParent } from "./file-calls.js";
import type { Head } from "./head.js";
import type { LogScan, WriteVisitor } from "./log-scan.js";

/** While this marker exists, every file that has a revision in the log has a marker too. */
const COMPLETE = "complete-1";

export interface RevisionSources {
  /** The real path of `.fleet/written`. */
  markers(): string;
  scan(visit: WriteVisitor, file?: string): LogScan;
  sync: boolean;
}

/** Finds where the history of a file with no head left off. The log is read only for a file that has had one. */
export class LastRevision {
  private readonly path: string;
  private readonly sources: RevisionSources;
  private last: Head = { rev: 0, hash: null, pieces: {} };
  private scan: LogScan | undefined;

  constructor(path: string, sources: RevisionSources) {
    this.path = path;
    this.sources = sources;
  }

  /** Quick enough for inside the lock. Undefined means: release it, `search`, and ask again. */
  known(): Head | undefined {
    if (this.scan) return this.scan.catchUp() ? this.last : undefined;
    return this.has(COMPLETE) && !this.has(contentHash(this.path)) ? this.last : undefined;
  }

  async search(): Promise<void> {
    if (!this.has(COMPLETE)) return this.markAll();
    this.scan = this.sources.scan(({ payload }) => {
      if (payload.rev > this.last.rev) this.last = { rev: payload.rev, hash: payload.after ?? null, pieces: {} };
    }, this.path);
    await this.scan.readAll();
  }

  /** Comes before the first commit of a file. */
  markWritten(): void {
    this.mark(contentHash(this.path));
  }

  private async markAll(): Promise<void> {
    const files = new Set<string>();
    await this.sources.scan(({ payload }) => files.add(payload.file)).readAll();
    for (const file of files) this.mark(contentHash(file));
    this.mark(COMPLETE);
  }

  private has(marker: string): boolean {
    return existsSync(join(this.sources.markers(), marker));
  }

  private mark(marker: string): void {
    const folder = this.sources.markers();
    const path = join(folder, marker);
    closeSync(withParent(path, () => openSync(path, "a")));
    if (this.sources.sync) syncFolder(folder);
  }
}
