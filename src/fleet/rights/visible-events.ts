import { setImmediate as nextTurn } from "node:timers/promises";
import { Refusal } from "../../base/refusal.js";
import type { LogEvent } from "../../log/dialect/log-event.js";
import { type FileBlock, LogSet } from "../../log/index/log-set.js";
import { allRows, readEntries } from "../../log/index/read-rows.js";
import { entryMatcher } from "../../log/query/match-entry.js";
import type { Term } from "../../log/query/parse-query.js";
import { rowFilter } from "../../log/view/select-rows.js";
import type { Subject } from "../diagnosis/subject.js";
import type { Rights } from "./rights.js";
import { visibleEvent } from "./visible-event.js";

const ROWS_PER_TURN = 512;

export interface EventSearch {
  terms: readonly Term[];
  newestFirst: boolean;
  /** The number of the row to begin at, among all rows of the log and its segments. Appends do not change it. */
  from?: number;
  signal?: AbortSignal;
}

export interface SearchStep {
  matches: { row: number; event: LogEvent }[];
  /** The row to go on from. */
  next: number;
}

/**
 * The events that a reader may see and that match, a few rows at a time. The query is put to what the reader sees,
 * never to the log's own text, so neither the matches nor their number tells anything of what is hidden.
 */
export async function* visibleEvents(
  { logs, mapping = {}, outline }: Subject,
  rights: Rights,
  { terms, newestFirst, from, signal }: EventSearch,
): AsyncGenerator<SearchStep> {
  using set = new LogSet({ paths: logs, root: outline.root, mapping, lazy: true, patienceMs: 0 });
  await set.refresh();
  const problems = set.files.flatMap((file) => file.status.problem ?? []);
  if (problems.length > 0) throw new Refusal(problems.join("\n"));
  set.saveCaches();

  // These are the same in an event and in what is seen of it, so the index may answer for them.
  const indexed = rowFilter(terms.filter(({ kind }) => kind === "name" || kind === "time"));
  const fits = entryMatcher(terms);
  const inOrder = <Item>(items: Item[]): Item[] => (newestFirst ? items.reverse() : items);
  const isAhead = (row: number): boolean => from === undefined || (newestFirst ? row <= from : row >= from);

  for (const { source, first } of inOrder(numbered(set.blocks().flat()))) {
    if (!isAhead(newestFirst ? first : first + source.block.header.count - 1)) continue;
    const rows = indexed(source, allRows(source)).filter((row) => isAhead(first + row));
    const starts = Array.from({ length: Math.ceil(rows.length / ROWS_PER_TURN) }, (_, turn) => turn * ROWS_PER_TURN);
    for (const start of inOrder(starts)) {
      const some = rows.subarray(start, start + ROWS_PER_TURN);
      const matches = [...readEntries(source, some)].flatMap((entry, index) => {
        const event = visibleEvent(entry, rights);
        return event && fits(event) ? { row: first + some[index]!, event } : [];
      });
      yield { matches: inOrder(matches), next: first + (newestFirst ? some[0]! - 1 : some.at(-1)! + 1) };
      await nextTurn(undefined, { signal });
    }
  }
}

function numbered(blocks: readonly FileBlock[]): { source: FileBlock; first: number }[] {
  let rows = 0;
  return blocks.map((source) => ({ source, first: (rows += source.block.header.count) - source.block.header.count }));
}
