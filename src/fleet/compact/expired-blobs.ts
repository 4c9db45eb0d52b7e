import * as fs from "node:fs";
import { join } from "node:path";
import { isContentHash } from "../../runtime/typescript/content-hash.js";
import { ABSENT, unless } from "../../runtime/typescript/file-calls.js";
import { BLOB_FOLDER } from "../../runtime/typescript/layout.js";
import type { Root } from "../../runtime/typescript/root-paths.js";
import { letOthersRun } from "../../runtime/typescript/turns.js";
import type { Compaction } from "./compaction.js";
import type { Workbench } from "./workbench.js";
import type { UnloggedUse } from "./writers-at-work.js";

const LIST_FILE = ".fleet/expired-blobs";

/**
 * The blobs that expired events named. No other blob is ever deleted. They are listed on disk before those events go,
 * so that a later compaction can finish the job. Without a workbench, nothing on disk changes.
 */
export class ExpiredBlobs {
  readonly hashes: Set<string>;
  private readonly list: string;

  constructor(
    private readonly root: Root,
    private readonly bench: Workbench | undefined,
  ) {
    this.list = root.locate(LIST_FILE);
    const saved = unless(ABSENT, () => fs.readFileSync(this.list, "utf8")) ?? "";
    this.hashes = new Set(saved.split("\n").filter(isContentHash));
  }

  async add(hashes: Iterable<string>): Promise<void> {
    for (const hash of hashes) this.hashes.add(hash);
    await this.save([...this.hashes]);
  }

  /** `unnamed` are those that the log did not name when it was searched, after `use` had been taken. */
  async drop(unnamed: readonly string[], use: UnloggedUse): Promise<Compaction["blobs"]> {
    const folder = this.root.locate(BLOB_FOLDER);
    const deferred: string[] = [];
    const total = { dropped: 0, bytes: 0 };
    for (const hash of unnamed) {
      const path = join(folder, hash);
      const stats = fs.lstatSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile()) continue;
      if (use.staged.has(hash) || stats.mtimeMs >= use.since || !this.removeUnlessTouched(path, use.since)) {
        deferred.push(hash);
      } else {
        total.dropped++;
        total.bytes += stats.size;
      }
      await letOthersRun();
    }
    await this.save(deferred);
    return { ...total, deferred: deferred.length };
  }

  /** A writer touches a blob that it reuses, and stores it anew if it is not there. Once it is moved, no touch can follow. */
  private removeUnlessTouched(path: string, since: number): boolean {
    if (!this.bench) return true;
    const aside = this.bench.setAside(path);
    const isTouched = fs.statSync(aside).mtimeMs >= since;
    if (isTouched) this.bench.putBlobsBack();
    else fs.unlinkSync(aside);
    return !isTouched;
  }

  private async save(hashes: readonly string[]): Promise<void> {
    if (hashes.length > 0) await this.bench?.publish(this.list, [Buffer.from(`${hashes.join("\n")}\n`)]);
    else if (fs.existsSync(this.list)) this.bench?.remove(this.list);
  }
}
