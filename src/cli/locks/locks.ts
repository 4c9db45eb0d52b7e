import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Refusal } from "../../base/refusal.js";
import { discoverFleets } from "../../fleet/discover.js";
import { type Fleet, fleetOfFolder, fleetOfSpec } from "../../fleet/fleet.js";
import { breakLock } from "../../fleet/locks/break-lock.js";
import { locksOf, locksOn } from "../../fleet/locks/find-locks.js";
import { breakingText, holderText, livenessText, type Lock, lockAgeText } from "../../fleet/locks/lock.js";
import type { GlobalOptions } from "../command.js";
import { printColumns, printJson, printLine, shortPath } from "../output.js";
import { optionalSpecOf, rootOption } from "../spec-of.js";

interface Found {
  fleet: Fleet;
  lock: Lock;
}

export async function listLocks(options: GlobalOptions): Promise<void> {
  const fleets = await fleetsOf(options);
  const found = distinct(fleets.flatMap((fleet) => locksOf(fleet).map((lock) => ({ fleet, lock }))));
  if (options.json) return printJson({ locks: found.map(recordOf) });
  if (found.length === 0) return printLine(`No locks in ${fleets.map(({ root }) => root).join(", ")}.`);

  const now = Date.now();
  const rows = found.map(({ fleet, lock }) => [
    shortPath(join(fleet.root, lock.lock)),
    holderText(lock),
    lockAgeText(lock, now),
    livenessText(lock),
  ]);
  printColumns([["LOCK", "HOLDER", "AGE", "STATUS"], ...rows]);
}

export async function breakLocksOn(file: string, options: GlobalOptions): Promise<void> {
  const fleets = await fleetsOf(options);
  const locksAt = (base: (fleet: Fleet) => string): Found[] =>
    distinct(fleets.flatMap((fleet) => locksOn(fleet, resolve(base(fleet), file)).map((lock) => ({ fleet, lock }))));
  // The listing gives paths from the working directory, and a writer's timeout gives them from the root.
  const fromHere = locksAt(() => process.cwd());
  const found = fromHere.length > 0 ? fromHere : locksAt(({ root }) => root);
  const roots = [...new Set((found.length > 0 ? found.map(({ fleet }) => fleet) : fleets).map(({ root }) => root))];
  if (found.length === 0) {
    throw new Refusal(`${file} has no lock in ${roots.join(", ")}. To see what is locked, run: fleetstate locks`);
  }
  if (roots.length > 1) throw new Refusal(`${file} is locked in ${roots.join(" and ")}. Choose one with --root.`);

  const broken = found.filter(({ fleet, lock }) => breakLock(fleet, lock));
  if (options.json) return printJson({ broken: broken.map(recordOf) });
  if (broken.length === 0) printLine(`The lock on ${file} was released meanwhile.`);
  for (const { lock } of broken) printLine(`Broke ${lock.lock}, held by ${holderText(lock)}. ${breakingText(lock)}`);
}

/** The nearest spec's fleet. With no spec, the root or the working directory, and the fleets below it. */
async function fleetsOf(options: GlobalOptions): Promise<Fleet[]> {
  const loaded = optionalSpecOf(options);
  if (loaded) return [fleetOfSpec(loaded)];
  const folder = rootOption(options) ?? process.cwd();
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Refusal(`${folder} is not a folder.`);
  const fleets = await discoverFleets([folder]);
  return fleets.some(({ root }) => root === folder) ? fleets : [...fleets, fleetOfFolder(folder)];
}

/** Fleets can share a folder. The first to name a lock knows the most about it. */
function distinct(found: Found[]): Found[] {
  const seen = new Set<string>();
  return found.filter(({ fleet, lock }) => seen.size < seen.add(join(fleet.root, lock.lock)).size);
}

function recordOf({ fleet, lock }: Found): object {
  const { file, form, agent = null, pid = null, host = null, since, alive, stale } = lock;
  const age = { since: new Date(since).toISOString(), ageMs: Math.max(0, Date.now() - since) };
  return { root: fleet.root, file, lock: lock.lock, form, agent, pid, host, ...age, alive, stale };
}
