import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import lockfile from "proper-lockfile";
import { codeOf, Refusal } from "../../base/refusal.js";
import { isContentHash } from "../../runtime/typescript/content-hash.js";
import { rename, syncFolder, withParent } from "../../runtime/typescript/file-calls.js";
import { BLOB_FOLDER } from "../../runtime/typescript/layout.js";
import type { Root } from "../../runtime/typescript/root-paths.js";

const WORK_FOLDER = ".fleet/compact";
const STALE_MS = 5000;
/** Long enough to outwait the lock of a compaction that was killed. */
const RETRIES = { retries: 32, factor: 1, minTimeout: 250 };

/**
 * Does `work` as the one compaction of a root. A lock that can go stale needs a fence, as a commit's does: every change
 * is a rename through the holder's own folder, and a new holder first takes all other such folders away.
 */
export async function withWorkbench<T>(root: Root, work: (bench: Workbench) => Promise<T>): Promise<T> {
  const parent = root.locate(WORK_FOLDER);
  const folder = join(parent, randomUUID());
  fs.mkdirSync(parent, { recursive: true });
  const release = await acquire(parent);
  const bench = new Workbench(root, folder);
  try {
    fs.mkdirSync(folder);
    bench.takeOver();
    return await work(bench);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" || fs.existsSync(folder)) throw error;
    throw new Refusal(`Another compaction of ${root.folder} took over while this one was held up. Nothing is lost.`);
  } finally {
    // Once the folder is gone, the lock is a successor's.
    if (fs.existsSync(folder)) {
      bench.clear();
      await release().catch(() => undefined);
    }
  }
}

async function acquire(path: string): Promise<() => Promise<void>> {
  const leaveItToTheFence = (): void => undefined;
  try {
    return await lockfile.lock(path, {
      realpath: false,
      stale: STALE_MS,
      retries: RETRIES,
      onCompromised: leaveItToTheFence,
    });
  } catch (error) {
    if (codeOf(error) !== "ELOCKED") throw error;
    throw new Refusal(`Another compaction holds ${path}.lock. Try again when it has finished.`);
  }
}

/** The only ways in which a compaction changes the root. Each is one rename, and fails once it has been fenced. */
export class Workbench {
  constructor(
    private readonly root: Root,
    private readonly folder: string,
  ) {}

  /** Puts a whole new file at `target`, flushed to disk, since what it replaces may be the only other copy. */
  async publish(target: string, content: Iterable<Buffer> | AsyncIterable<Buffer>, mode?: number): Promise<void> {
    const draft = join(this.folder, "draft");
    const fd = fs.openSync(draft, "w");
    try {
      if (mode !== undefined) fs.fchmodSync(fd, mode & 0o777);
      for await (const chunk of content) fs.writeFileSync(fd, chunk);
      fs.fsyncSync(fd);
    } finally {
      fs.closeSync(fd);
    }
    withParent(target, () => rename(draft, target));
    syncFolder(dirname(target));
  }

  /** Keeps the inode, so that what is being appended to the file goes with it. */
  move(from: string, to: string): void {
    fs.mkdirSync(dirname(to), { recursive: true });
    rename(from, `${this.folder}${sep}${relative(this.folder, to)}`);
  }

  remove(path: string): void {
    fs.unlinkSync(this.setAside(path));
  }

  /** Gives the file's new path. A blob that is left there is put back, by `clear` or by a successor. */
  setAside(path: string): string {
    const aside = join(this.folder, basename(path));
    rename(path, aside);
    return aside;
  }

  /** The present time by the file system's clock, which is the one that mtimes come from. */
  now(): number {
    const probe = join(this.folder, "clock");
    fs.writeFileSync(probe, "now");
    return fs.statSync(probe).mtimeMs;
  }

  takeOver(): void {
    const parent = dirname(this.folder);
    const others = fs.readdirSync(parent).filter((name) => name !== basename(this.folder));
    for (const name of others) this.setAside(join(parent, name));
    this.putBlobsBack();
  }

  clear(): void {
    this.putBlobsBack();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  putBlobsBack(): void {
    for (const path of fs.readdirSync(this.folder, { recursive: true, encoding: "utf8" })) {
      const name = basename(path);
      if (isContentHash(name)) rename(join(this.folder, path), join(this.root.locate(BLOB_FOLDER), name));
    }
  }
}
