import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refusal } from "../base/refusal.js";
import { orNothing } from "../base/or-nothing.js";
import { wordSet, wordsOf } from "./dialect/words.js";
import { MAX_MERGED_LOGS } from "./limits.js";

const LOG_NAME = /\.(jsonl|ndjson)(\.\d+)?(\.gz)?$/i;
const LOG_WORDS = wordSet("event events log logs trace traces audit journal activity transcript transcripts");
const SKIPPED_FOLDERS = wordSet("node_modules .git .fleet .venv venv __pycache__ site-packages");
const MAX_FOLDER_DEPTH = 6;

export class NoLogs extends Refusal {
  override name = "NoLogs";
}

export function isLogName(path: string): boolean {
  return LOG_NAME.test(path);
}

/**
 * A log's rotated segments in `.fleet/archive`, oldest first, and then the log itself. Segments sort by name. Without
 * `root`, only `events.jsonl` and a log that the segments are named after have any.
 */
export function segmentsOf(log: string, root?: string): string[] {
  const archive = join(root ?? dirname(log), ".fleet", "archive");
  if (!existsSync(archive)) return [log];
  const names = new Set(entriesOf(archive).map((entry) => entry.name));
  const stem = basename(log).replace(LOG_NAME, "");
  const segments = [...names]
    .filter((name) => isLogName(name) && !name.startsWith("."))
    .filter((name) => root !== undefined || stem === "events" || name.startsWith(stem))
    // While a segment is being compressed, both forms exist.
    .filter((name) => !(name.endsWith(".gz") && names.has(name.slice(0, -3))));
  return [...sortedNaturally(segments).map((name) => join(archive, name)), log];
}

/**
 * The logs that a path stands for: a file itself; a folder's own `events.jsonl`; else the files below it whose paths
 * have a word such as `events` or `logs`; else all JSON Lines files below it.
 */
export function findLogs(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Refusal(`${path} does not exist. Give a log, or a folder that holds one.`);
  if (!stats.isDirectory()) return [path];
  const own = join(path, "events.jsonl");
  if (existsSync(own) || segmentsOf(own).length > 1) return [own];

  const all = sortedNaturally([...logsBelow(path, MAX_FOLDER_DEPTH)]);
  const named = all.filter((log) => wordsOf(log.slice(path.length)).some((word) => LOG_WORDS.has(word)));
  const logs = named.length > 0 ? named : all;
  if (logs.length === 0) throw new NoLogs(`${path} holds no .jsonl or .jsonl.gz file. Give the log's own path.`);
  if (logs.length > MAX_MERGED_LOGS) {
    throw new Refusal(`${path} holds ${logs.length} logs, and ${MAX_MERGED_LOGS} can be merged. Give a folder in it.`);
  }
  return logs;
}

/** A process's first collator takes several milliseconds to make. */
function sortedNaturally(names: string[]): string[] {
  return names.length < 2 ? names : names.sort(new Intl.Collator("en", { numeric: true }).compare);
}

function* logsBelow(folder: string, depth: number): Generator<string> {
  for (const entry of entriesOf(folder)) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) {
      if (isLogName(entry.name)) yield path;
    } else if (depth > 0 && !SKIPPED_FOLDERS.has(entry.name)) yield* logsBelow(path, depth - 1);
  }
}

function entriesOf(folder: string): Dirent[] {
  return orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}
