import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { UsageError } from "./errors.js";
import { ABSENT, unless } from "./file-calls.js";

/** Turns paths relative to a root into real ones, and refuses any that leave it. */
export class Root {
  readonly folder: string;
  private readonly prefix: string;

  constructor(folder: string) {
    this.folder = realPath(resolve(folder));
    this.prefix = this.folder.endsWith(sep) ? this.folder : this.folder + sep;
  }

  /** Links are followed on every call, since one may be made at any time. */
  locate(path: string): string {
    const real = realPath(resolve(this.folder, path));
    if (real.startsWith(this.prefix) || real === this.folder) return real;
    throw new UsageError(`${path} leads to ${real}, outside the root ${this.folder}. State must stay inside the root.`);
  }
}

/** Where a file is, or would be created: links are followed, also those that lead to nothing yet. */
function realPath(path: string): string {
  const existing = unless(ABSENT, () => realpathSync.native(path));
  if (existing !== undefined || dirname(path) === path) return existing ?? path;
  const folder = realPath(dirname(path));
  const inFolder = join(folder, basename(path));
  const target = unless([...ABSENT, "EINVAL"], () => readlinkSync(inFolder));
  return target === undefined ? inFolder : realPath(resolve(folder, target));
}
