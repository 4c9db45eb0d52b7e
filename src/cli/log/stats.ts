import type { Command } from "commander";
import { countOf, formatDuration } from "../../base/quantities.js";
import { allRows } from "../../log/index/read-rows.js";
import { MAX_DISTINCT } from "../../log/limits.js";
import { type LogStats, statsOf } from "../../log/log-stats.js";
import { NAME_ROLES, ROLES } from "../../log/log-types.js";
import { parseQuery } from "../../log/query/parse-query.js";
import { facetOf, type NameCounts } from "../../log/view/facets.js";
import { rowFilter } from "../../log/view/select-rows.js";
import { printError, printJson, printLine } from "../output.js";
import { timeJson } from "../past/printing.js";
import { indexedLogs, printNotes, runTerm, unreadableNote } from "./indexed-logs.js";
import { type LogCommandOptions, logsOf } from "./logs-of.js";

const LISTED_NAMES = 10;

export async function runStats(paths: string[], command: Command): Promise<void> {
  const options = command.optsWithGlobals<LogCommandOptions>();
  const logs = await logsOf(paths, options);
  using set = await indexedLogs(logs);
  const filter = rowFilter(parseQuery(runTerm(options)).terms);
  const sources = set.blocks().flat();
  const stats = statsOf(sources.map((source) => ({ ...source, rows: filter(source, allRows(source)) })));

  if (options.json) printJson(statsJson(stats));
  else printSummary(stats, unreadableNote(set));
  printNotes(set, logs);
  for (const role of NAME_ROLES.filter((each) => stats[each].truncated)) {
    printError(`The log has more than ${countOf(MAX_DISTINCT, role)}. Only the first so many are listed.`);
  }
}

export function statsJson(stats: LogStats): object {
  const sorted = ({ counts }: NameCounts): string[] => [...counts.keys()].sort();
  return {
    events: stats.events,
    unreadable: stats.unreadable,
    agents: sorted(stats.agent),
    runs: sorted(stats.run),
    types: Object.fromEntries(sorted(stats.type).map((type) => [type, stats.type.counts.get(type)])),
    first: timeJson(stats.first),
    last: timeJson(stats.last),
    failures: stats.failures,
    fields: stats.fields,
    zoneless: stats.zoneless,
    truncated: NAME_ROLES.some((role) => stats[role].truncated),
  };
}

function printSummary(stats: LogStats, unreadable: string | undefined): void {
  const { events, failures, first, last, zoneless, fields } = stats;
  printLine(`${countOf(events, "event")}, ${countOf(failures, "failure")}`);
  if (unreadable) printLine(unreadable);
  if (first !== undefined && last !== undefined) {
    const caveat = zoneless ? "; times with no zone are taken as UTC" : "";
    printLine(`${timeJson(first)} to ${timeJson(last)} (${formatDuration(last - first)}${caveat})`);
  }
  if (events > 0)
    printLine(`Fields: ${ROLES.map((role) => `${role}=${fields[role].join("|") || "(none)"}`).join("  ")}`);
  for (const role of events > 0 ? NAME_ROLES : []) {
    const { values, distinct } = facetOf(stats[role], LISTED_NAMES);
    const counts = values.map(({ count }) => count.toLocaleString("en-US"));
    printLine("");
    printLine(countOf(distinct, role));
    values.forEach(({ value }, index) => printLine(`  ${counts[index]!.padStart(counts[0]!.length)}  ${value}`));
    if (distinct > values.length) printLine(`  and ${(distinct - values.length).toLocaleString("en-US")} more`);
  }
}
