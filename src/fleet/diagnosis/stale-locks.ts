import { join } from "node:path";
import type { StaleLock } from "../../history/checks/present.js";
import { holderText, type Lock } from "../locks/lock.js";
import { readLock } from "../locks/read-lock.js";
import type { FleetOutline } from "../state/outline.js";

/** For a lock whose holder cannot be asked. proper-lockfile touches its directory, and gives it up after 10 s. */
const BARE_DIRECTORY_MS = 10_000;
const UNKNOWN_HOLDER_MS = 10 * 60_000;

export function staleLocks({ root, leaseMs }: FleetOutline, paths: readonly string[]): StaleLock[] {
  return paths.flatMap((path) => {
    const lock = readLock(root, path, leaseMs);
    const reason = lock && reasonOf(lock);
    // A holder may have released the lock and ended between the two looks that made it seem dead.
    if (!reason || readLock(root, path, leaseMs)?.since !== lock.since) return [];
    const { file, agent, pid, since, form } = lock;
    const holder = agent === undefined && pid === undefined ? undefined : holderText(lock);
    return { path: join(root, path), file, agent, holder, since, reason, healsItself: form === "token" };
  });
}

function reasonOf({ stale, alive, form, since, pid }: Lock): StaleLock["reason"] | undefined {
  if (stale) return alive === false ? "dead" : "expired";
  // Python's filelock leaves an empty file behind, held or not.
  if (alive || form === "empty" || form === "token") return undefined;
  const patience = form === "directory" && pid === undefined ? BARE_DIRECTORY_MS : UNKNOWN_HOLDER_MS;
  return Date.now() - since > patience ? "old" : undefined;
}
