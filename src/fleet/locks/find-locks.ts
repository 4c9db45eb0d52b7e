import { join, posix, resolve } from "node:path";
import { isReallyInside, realPath } from "../../base/real-path.js";
import { type Fleet, lockSettingsOf } from "../fleet.js";
import { listFleet } from "../state/listing.js";
import { outlineOf, pathInRoot } from "../state/outline.js";
import { Scope } from "../state/scope.js";
import type { Lock } from "./lock.js";
import { isLockPath } from "./lock-names.js";
import { readLock } from "./read-lock.js";

/** The locks in the folders that hold a fleet's state. */
export function locksOf(fleet: Fleet): Lock[] {
  return readLocks(fleet, listFleet(fleet.root, new Scope(outlineOf(fleet))).locks);
}

/** The locks on a file, wherever under the root it lies. `path` is absolute, and may be a lock's own. */
export function locksOn(fleet: Fleet, path: string): Lock[] {
  if (!isReallyInside(fleet.root, resolve(path, ".."))) return [];
  const root = realPath(fleet.root);
  const own = pathInRoot(root, join(realPath(resolve(path, "..")), posix.basename(pathInRoot(root, path))));
  if (isLockPath(own)) return readLocks(fleet, [own]);
  if (!isReallyInside(root, path)) return [];

  const file = pathInRoot(root, realPath(path));
  const beside = [`${file}.lock`, posix.join(posix.dirname(file), `.${posix.basename(file)}.lock`)];
  const elsewhere = locksOf(fleet).map(({ lock }) => lock);
  const locks = readLocks(fleet, [...new Set([...beside, ...elsewhere])].filter(isLockPath));
  return locks.filter((lock) => lock.file === file);
}

function readLocks(fleet: Fleet, paths: string[]): Lock[] {
  const { leaseMs } = lockSettingsOf(fleet);
  return paths.flatMap((path) => readLock(fleet.root, path, leaseMs) ?? []);
}
