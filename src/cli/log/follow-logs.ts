import { existsSync } from "node:fs";
import type { LogEntry } from "../../log/dialect/log-event.js";
import type { LogSet } from "../../log/index/log-set.js";
import { LogFollower, type ReadPosition } from "../../log/log-follower.js";
import type { FieldMapping, LogOptions } from "../../log/log-types.js";
import { entryMatcher } from "../../log/query/match-entry.js";
import type { Term } from "../../log/query/parse-query.js";
import { recordLine } from "../../log/view/export-rows.js";
import { printError, shortPath } from "../output.js";
import { type EventTable, strayLine, writeLines } from "./event-lines.js";

const NEW_LOG_POLL_MS = 1000;

export interface Following {
  /** What has been printed already. */
  set: LogSet;
  terms: readonly Term[];
  /** Without one, records are printed as written. */
  table: EventTable | undefined;
  mapping: FieldMapping | undefined;
  /** Asked again and again, since a folder with one log for each run gains logs. */
  findLogs: () => Promise<LogOptions>;
}

/** Prints what is appended from now on, until the process is stopped or its output is closed. */
export function followLogs({ set, terms, table, mapping, findLogs }: Following): void {
  const matches = entryMatcher(terms);
  const followers = new Map<string, LogFollower>();

  function onEntries(entries: LogEntry[]): Promise<void> {
    if (table) return writeLines([...table.lines(entries.filter(matches))]);
    for (const entry of entries) if (entry.kind !== "event") printError(strayLine(entry));
    const events = entries.filter((entry) => entry.kind === "event" && matches(entry));
    return writeLines(
      events.map(({ text }) => recordLine(text)),
      true,
    );
  }

  function follow(path: string, resume?: ReadPosition): void {
    if (!existsSync(path)) printError(`${shortPath(path)} does not exist yet. Waiting for it.`);
    const onReset = (reason: string): void =>
      printError(`${shortPath(path)} was ${reason}. Following it from its start.`);
    followers.set(path, new LogFollower(path, { mapping, resume, onEntries, onReset, onProblem: printError }));
  }

  async function followNewLogs(): Promise<void> {
    const { paths = [] } = (await findLogs().catch(() => undefined)) ?? {};
    // A rotated or compressed copy holds what has been printed already.
    for (const path of paths) if (!followers.has(path) && /\.(jsonl|ndjson)$/i.test(path)) follow(path);
  }

  for (const { path, mark, end } of set.logs.map((files) => files.at(-1)!)) follow(path, mark && { mark, ...end });
  setInterval(() => void followNewLogs(), NEW_LOG_POLL_MS);
}
