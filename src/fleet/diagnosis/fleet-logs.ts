import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { orNothing } from "../../base/or-nothing.js";
import { findLogs } from "../../log/find-logs.js";
import { type CheckOptions, type CheckReport, Diagnosis } from "./diagnosis.js";
import { type Subject, subjectsOfLogs } from "./subject.js";

/** Of the folders of other runs, so many of the last by name are checked. */
const MAX_FOLDERS = 100;
const SEARCH_EVERY_MS = 5000;

/**
 * A fleet with no spec may keep a log for each agent, or a folder for each run. Gives first the fleet with all the logs
 * that stand beside its own, and then one subject for each other run.
 */
export function withAllLogs(subject: Subject): Subject[] {
  const { root, logFile, spec } = subject.outline;
  const found = spec ? [] : (orNothing(() => findLogs(root)) ?? []);
  // Discovery knows a log by its name, which those in `logs/` need not have.
  const known = existsSync(logFile) ? logFile : (found.at(-1) ?? logFile);
  const folder = dirname(known);
  const own = [...new Set([known, ...found.filter((log) => dirname(log) === folder)])].sort();
  const names = new Set(own.map((log) => basename(log)));
  const isOfAnotherRun = (log: string): boolean =>
    dirname(log) !== folder && dirname(dirname(log)) === dirname(folder) && names.has(basename(log));
  const others = subjectsOfLogs(found.filter(isOfAnotherRun)).slice(-MAX_FOLDERS);
  return [own, ...others.map(({ logs }) => logs)].map((logs) => ({ ...subject, logs }));
}

/** The findings in all of a fleet's logs, as those come and go. */
export class FleetDiagnosis {
  private parts = new Map<string, Diagnosis>();
  private searchedAt = -Infinity;

  constructor(
    private readonly subject: Subject,
    private readonly options: CheckOptions = {},
  ) {}

  async catchUp(): Promise<void> {
    if (performance.now() - this.searchedAt > SEARCH_EVERY_MS) this.search();
    for (const part of this.parts.values()) await part.catchUp();
  }

  /** As of the last `catchUp`'s logs. */
  async report(): Promise<CheckReport> {
    const reports: CheckReport[] = [];
    for (const part of this.parts.values()) reports.push(await part.report({ files: reports.length === 0 }));
    return {
      findings: reports.flatMap(({ findings }) => findings),
      events: reports.reduce((sum, { events }) => sum + events, 0),
      written: reports[0]?.written ?? [],
    };
  }

  private search(): void {
    const partOf = (subject: Subject): [string, Diagnosis] => {
      const key = subject.logs.join("\n");
      return [key, this.parts.get(key) ?? new Diagnosis(subject, this.options)];
    };
    this.parts = new Map(withAllLogs(this.subject).map(partOf));
    this.searchedAt = performance.now();
  }
}
