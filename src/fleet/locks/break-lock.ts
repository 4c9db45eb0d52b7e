import { readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { isReallyInside } from "../../base/real-path.js";
import { codeOf, messageOf, Refusal } from "../../base/refusal.js";
import { OPERATOR_AGENT } from "../../runtime/typescript/event.js";
import { FileStore } from "../../runtime/typescript/file-store.js";
import { HeldLock } from "../../runtime/typescript/held-lock.js";
import { parseToken } from "../../runtime/typescript/lock-token.js";
import { type Fleet, lockSettingsOf } from "../fleet.js";
import { type Holder, holderText, type Lock } from "./lock.js";
import { readLock } from "./read-lock.js";

/** A holder that renews its lease renames its token, so a take-over can miss it. */
const ATTEMPTS = 5;

/**
 * Breaks a lock that was seen earlier, unless it has changed hands since. False if it was released meanwhile.
 * The accessors' own lock is taken over as a waiter would, which fences the holder and finishes a commit that it made.
 */
export function breakLock(fleet: Fleet, seen: Lock): boolean {
  const path = join(fleet.root, seen.lock);
  if (!isReallyInside(fleet.root, dirname(path))) throw new Refusal(`${path} is outside the root ${fleet.root}.`);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const lock = readLock(fleet.root, seen.lock, lockSettingsOf(fleet).leaseMs);
    if (!lock) return false;
    if (lock.form !== seen.form || !sameHolder(lock, seen)) {
      throw new Refusal(`${seen.lock} has passed to ${holderText(lock)}, so it was left alone. Look at it again.`);
    }
    try {
      if (lock.form === "token" ? takeOver(fleet, lock) : remove(path, lock)) return true;
    } catch (error) {
      if (codeOf(error) === "ENOENT") continue;
      const advice =
        codeOf(error) === "EACCES" || codeOf(error) === "EPERM" ? " Break it as the user who made it." : "";
      throw new Refusal(`Cannot break ${path}: ${messageOf(error)}.${advice}`);
    }
  }
  throw new Refusal(`${seen.lock} is taken and released all the time, so ${holderText(seen)} is not stuck.`);
}

function sameHolder(a: Holder, b: Holder): boolean {
  return a.pid === b.pid && a.host === b.host && a.agent === b.agent;
}

function takeOver(fleet: Fleet, lock: Lock): boolean {
  const store = new FileStore(fleet.root, fleet.logFile, lockSettingsOf(fleet));
  const site = { ...store.siteOf(lock.file), lock: join(fleet.root, lock.lock) };
  const tokens = readdirSync(site.lock).filter((name) => sameHolder(parseToken(name) ?? {}, lock));
  return tokens.map((token) => HeldLock.takeOver(site, token, OPERATOR_AGENT)).includes(true);
}

/** Nothing is removed recursively, so a token that has just arrived in the lock is safe. */
function remove(path: string, { form }: Lock): boolean {
  if (form !== "directory") {
    unlinkSync(path);
    return true;
  }
  for (const entry of readdirSync(path, { withFileTypes: true }))
    if (entry.isFile()) unlinkSync(join(path, entry.name));
  rmdirSync(path);
  return true;
}
