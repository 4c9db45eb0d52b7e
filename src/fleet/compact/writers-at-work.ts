import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Fleet } from "../fleet.js";
import { locksOf } from "../locks/find-locks.js";
import { orNothing } from "../../base/or-nothing.js";
import { isDeadProcess } from "../../runtime/typescript/dead-process.js";
import { LIVE_FOLDER } from "../../runtime/typescript/layout.js";
import { parseLiveRecord } from "../../runtime/typescript/live-record.js";
import { blobsNamedIn } from "./kept-names.js";

/** A writer that shows signs of life logs its event within this long of storing the blob. */
const WRITE_MS = 10 * 60_000;
/** One that cannot be asked, being in another container, is taken for dead after this much silence. */
const SILENCE_MS = 24 * 3600_000;
/** The clocks of a process and of the file system differ by up to a tick. */
const TICK_MS = 20;

/** The blobs that an event which is not logged yet may name. */
export interface UnloggedUse {
  /** Any that was stored or reused at this mtime or later. */
  since: number;
  /** Those of staged commits, which a successor may publish at any time. */
  staged: Set<string>;
}

/** Comes before the log is searched: a write that is over by then is in the log, and one that begins later is after `now`. */
export function unloggedUse(fleet: Fleet, now: number): UnloggedUse {
  const use = { since: now, staged: new Set<string>() };
  const mayBeWriting = (since: number): void => void (use.since = Math.min(use.since, since));

  const live = join(fleet.root, LIVE_FOLDER);
  for (const id of namesIn(live)) {
    const record = parseLiveRecord(textIn(join(live, id)) ?? "");
    const lastBeat = orNothing(() => fs.statSync(join(live, id)).mtimeMs);
    if (!record || lastBeat === undefined) continue;
    const isGone = record.host === hostname() ? isDeadProcess(record.pid) : now - lastBeat > SILENCE_MS;
    if (!isGone) mayBeWriting(Math.max(Date.parse(record.started) || 0, lastBeat - WRITE_MS));
  }

  for (const { lock, form, alive, since } of locksOf(fleet)) {
    if (form !== "token") continue;
    const isGone = alive === false || (alive === null && now - since > SILENCE_MS);
    if (!isGone) mayBeWriting(since - WRITE_MS);
    for (const blob of stagedIn(join(fleet.root, lock))) use.staged.add(blob);
  }
  return { ...use, since: use.since - TICK_MS };
}

function stagedIn(lock: string): string[] {
  for (;;) {
    const tokens = namesIn(lock);
    const staged = tokens.map((token) => textIn(join(lock, token, "tx")) ?? "");
    // A takeover renames the token, with the commit in it.
    if (tokens.every((token, index) => staged[index] || orNothing(() => fs.lstatSync(join(lock, token))))) {
      return staged.flatMap(blobsNamedIn);
    }
  }
}

function namesIn(folder: string): string[] {
  return orNothing(() => fs.readdirSync(folder)) ?? [];
}

function textIn(path: string): string | undefined {
  return orNothing(() => (fs.statSync(path).isFile() ? fs.readFileSync(path, "utf8") : undefined));
}
