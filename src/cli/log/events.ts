import type { Command } from "commander";
import { countOf } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import type { LogSet } from "../../log/index/log-set.js";
import { allRows, readEntries } from "../../log/index/read-rows.js";
import { parseQuery, type Term } from "../../log/query/parse-query.js";
import { lineBatches, recordLines } from "../../log/view/export-rows.js";
import { MatchList, type MatchOrder } from "../../log/view/match-list.js";
import { inOrder } from "../../log/view/merged-matches.js";
import { rowFilter } from "../../log/view/select-rows.js";
import { printError, printLine } from "../output.js";
import { ProgressBar } from "../progress-bar.js";
import { EventTable, writeLines } from "./event-lines.js";
import { indexedLogs, printNotes, runTerm, unreadableNote } from "./indexed-logs.js";
import { type LogCommandOptions, logsOf } from "./logs-of.js";

interface EventsOptions extends LogCommandOptions {
  query?: string;
  count?: boolean;
}

export async function runEvents(paths: string[], command: Command): Promise<void> {
  const options = command.optsWithGlobals<EventsOptions>();

  const terms = [...termsOf(options.query ?? "", command), ...termsOf(runTerm(options), command)];
  const logs = await logsOf(paths, options);
  using set = await indexedLogs(logs, options.follow);
  printNotes(set, logs);

  const wantsOnlyEvents = options.count ? !terms.some(asksForUnreadable) : options.json;
  const note = wantsOnlyEvents ? unreadableNote(set) : undefined;
  if (note) {
    printError(`Left out: ${note}`);
    terms.push(...termsOf("is:event", command));
  }
  const lists = matchesIn(set, terms);
  if (options.count) return printLine(String(lists.reduce((sum, list) => sum + list.length, 0)));

  const table = options.json ? undefined : new EventTable(lists.flatMap((list) => list.selections));
  await printMatches(inOrder(lists), table);
  if (!options.follow) return;
  const { followLogs } = await import("./follow-logs.js");
  followLogs({ set, terms, table, mapping: logs.mapping, findLogs: () => logsOf(paths, options) });
}

function asksForUnreadable(term: Term): boolean {
  if (term.kind !== "is") return false;
  return term.classes.some((name) => (term.negated ? name === "event" : name === "unreadable" || name === "oversized"));
}

async function printMatches(matches: MatchOrder, table: EventTable | undefined): Promise<void> {
  const batches = lineBatches(matches, (selection) =>
    table ? table.lines(readEntries(selection, selection.rows)) : recordLines(selection),
  );
  // Lines that scroll by at a terminal are progress enough.
  using bar = process.stdout.isTTY ? undefined : new ProgressBar("Writing");
  let written = 0;
  for (const lines of batches) {
    await writeLines(lines, table === undefined);
    written += lines.length;
    bar?.update(() => written / matches.length);
  }
}

function termsOf(query: string, command: Command): Term[] {
  const { terms, errors } = parseQuery(query);
  if (errors.length === 0) return terms;
  const shown = query.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, " ");
  const places = errors.map(({ message, start, end }) => {
    const pointer = " ".repeat(start) + "^".repeat(Math.max(1, end - start));
    return `At column ${start + 1}: ${visibleText(message)}\n  ${shown}\n  ${pointer}`;
  });
  return command.error(`error: the query has ${countOf(errors.length, "mistake")}.\n${places.join("\n")}`);
}

function matchesIn(set: LogSet, terms: readonly Term[]): MatchList[] {
  using bar = new ProgressBar("Searching");
  const filter = rowFilter(terms);
  const logs = set.blocks();
  const total = logs.flat().length;
  let searched = 0;
  return logs.map((blocks) => {
    const selections = blocks.map((source) => {
      searched++;
      bar.update(() => searched / total);
      return { ...source, rows: filter(source, allRows(source)) };
    });
    return new MatchList(selections);
  });
}
