import { countOf } from "../../base/quantities.js";
import { Refusal } from "../../base/refusal.js";
import { LogSet } from "../../log/index/log-set.js";
import { unreadablePlaces } from "../../log/log-stats.js";
import type { LogOptions } from "../../log/log-types.js";
import { quoteValue } from "../../log/query/edit-query.js";
import { notesOn, sampleFields } from "../../log/view/field-choices.js";
import type { GlobalOptions } from "../command.js";
import { printError, shortPath } from "../output.js";
import { ProgressBar } from "../progress-bar.js";

const LISTED_PLACES = 5;

/** Indexes the logs to their ends, with the cache's help. `growing`: a half-written last line is left for later. */
export async function indexedLogs(logs: LogOptions, growing = false): Promise<LogSet> {
  using bar = new ProgressBar("Indexing");
  const mapping = logs.mapping ?? {};
  const onProgress = (): void => bar.update(() => set.progress);
  const set: LogSet = new LogSet({ ...logs, mapping, lazy: true, patienceMs: growing ? Infinity : 0, onProgress });
  await set.refresh();
  const problems = set.files.flatMap((file) => file.status.problem ?? []);
  if (problems.length > 0) throw new Refusal(problems.join("\n"));
  set.saveCaches();
  return set;
}

export function printNotes(set: LogSet, { mapping = {} }: LogOptions): void {
  const blocks = set.files.flatMap((file) => file.blocks);
  const hasUntimed = blocks.some(({ header }) => header.untimed > 0);
  for (const note of notesOn(blocks, sampleFields(hasUntimed ? set.files : []), mapping)) printError(note);
}

/** How many rows are not events, and where the first are. */
export function unreadableNote(set: LogSet): string | undefined {
  const count = set.files.flatMap((file) => file.blocks).reduce((sum, { header }) => sum + header.unreadable, 0);
  if (count === 0) return undefined;
  const places = unreadablePlaces(set, LISTED_PLACES).map(({ file, line }) => `${shortPath(file)}:${line}`);
  const more = count > places.length ? ", and more. To list them, run: fleetstate events --query is:unreadable" : "";
  return `${countOf(count, "unreadable stretch", "unreadable stretches")} of text, at ${places.join(", ")}${more}`;
}

/** The query that `--run` stands for. `FLEET_RUN_ID` does not narrow a log, since every agent has it set. */
export function runTerm({ run }: GlobalOptions): string {
  return run === undefined ? "" : `run:${quoteValue(run)}`;
}
