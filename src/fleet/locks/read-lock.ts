import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { decodeText } from "../../base/decode-text.js";
import { codeOf } from "../../base/refusal.js";
import { isDeadProcess } from "../../runtime/typescript/dead-process.js";
import { type LockToken, parseToken, staleness } from "../../runtime/typescript/lock-token.js";
import { type HolderRecord, parseHolderRecord } from "./holder-record.js";
import { kernelHolder } from "./kernel-locks.js";
import type { Lock } from "./lock.js";
import { guardedPaths } from "./lock-names.js";

/** A lock holds a line or two. Whatever holds more is data, and must not be offered for breaking. */
const MAX_LOCK_BYTES = 4096;
const MAX_LOCK_ENTRIES = 4;

type Facts = Omit<Lock, "lock" | "file">;

/** The lock at this path under the root. Undefined if it is gone, or is a lock in name only. It takes no lock. */
export function readLock(root: string, lock: string, leaseMs: number, now: number = Date.now()): Lock | undefined {
  const path = join(root, lock);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const guarded = guardedPaths(lock);
  const existing = guarded.find((file) => existsSync(join(root, file)));
  const file = existing ?? guarded.at(-1) ?? guarded[0];
  try {
    const facts = stats.isDirectory() ? directoryFacts(path, stats, leaseMs, now) : fileFacts(path, stats);
    if (!facts) return undefined;
    const saysNothing = ["json", "text"].includes(facts.form) && facts.pid === undefined && facts.agent === undefined;
    return saysNothing && existing === undefined ? undefined : { lock, file, ...facts };
  } catch (error) {
    if (codeOf(error) !== "EACCES" && codeOf(error) !== "EPERM") return undefined;
    return { lock, file, ...factsOf({ form: stats.isDirectory() ? "directory" : "text" }, stats) };
  }
}

function directoryFacts(path: string, stats: Stats, leaseMs: number, now: number): Facts | undefined {
  const entries = readdirSync(path, { withFileTypes: true });
  // A second token belongs to a waiter, who is about to withdraw it.
  const [token] = entries.flatMap(({ name }) => parseToken(name) ?? []).sort((a, b) => a.since - b.since);
  if (token) return tokenFacts(token, leaseMs, now);

  if (entries.length > MAX_LOCK_ENTRIES || !entries.every((entry) => entry.isFile())) return undefined;
  const notes = entries.map(({ name }) => join(path, name));
  if (notes.some((note) => lstatSync(note).size > MAX_LOCK_BYTES)) return undefined;
  const records = notes.map((note) => parseHolderRecord(decodeText(readFileSync(note))));
  const record = records.find(({ pid }) => pid !== undefined) ?? records[0];
  return factsOf({ ...record, form: "directory" }, stats);
}

function tokenFacts(token: LockToken, leaseMs: number, now: number): Facts {
  const { agent, pid, host, since } = token;
  const observer = { now, leaseMs, host: hostname() };
  const isLocal = staleness(token, { ...observer, isDead: () => true }) === "dead";
  const stale = staleness(token, { ...observer, isDead: isDeadProcess });
  const alive = isLocal ? stale !== "dead" : null;
  return { form: "token", agent, pid, host, since, alive, stale: stale !== undefined };
}

function fileFacts(path: string, stats: Stats): Facts | undefined {
  // Some tools lock by making a link whose target is the holder's name.
  if (stats.isSymbolicLink()) return factsOf(parseHolderRecord(readlinkSync(path)), stats);
  if (!stats.isFile() || stats.size > MAX_LOCK_BYTES) return undefined;
  const record = parseHolderRecord(decodeText(readFileSync(path)));
  const pid = kernelHolder(stats);
  return factsOf(pid === undefined ? record : { ...record, pid, host: undefined }, stats);
}

function factsOf({ form, agent, pid, host, since }: HolderRecord, stats: Stats): Facts {
  const isLocal = host === undefined || machineName(host) === machineName(hostname());
  const alive = pid !== undefined && isLocal ? !isDeadProcess(pid) : null;
  return { form, agent, pid, host, since: since ?? Math.floor(stats.mtimeMs), alive, stale: alive === false };
}

function machineName(host: string): string | undefined {
  return host.toLowerCase().split(".")[0];
}
