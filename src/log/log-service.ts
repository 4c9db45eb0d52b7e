import { readEntries } from "./index/read-rows.js";
import { MAX_PAGE_ROWS } from "./limits.js";
import { LiveLog } from "./live-log.js";
import type { LogApi, LogOptions, LogStatus, NameRole, Page } from "./log-types.js";
import { completeQuery } from "./query/complete-query.js";
import { entryMatcher } from "./query/match-entry.js";
import { parseQuery } from "./query/parse-query.js";
import { copyOf, exportMatches } from "./view/export-file.js";
import { countNames, facetOf } from "./view/facets.js";
import { entryAt, lastEntries, nearestFailure } from "./view/find-rows.js";
import { histogramOf } from "./view/histogram.js";
import { isIndexing, statusOf } from "./view/log-status.js";
import { inOrder } from "./view/merged-matches.js";
import { toDetail, toRow } from "./view/rows.js";
import { timelineOf } from "./view/run-timeline.js";
import { listRuns } from "./view/runs.js";
import { vocabularyOf } from "./view/vocabulary.js";

/** A change is told at once, unless the last was told less than this long ago. */
const NOTICE_SPACING_MS = 15;

/** `LogApi` in this thread, for as long as the thread lives. */
export function createLogService(options: LogOptions, onStatus: (status: LogStatus) => void): LogApi {
  let mapping = options.mapping ?? {};
  let query = "";
  let live = new LiveLog(options, [], noticeChange);
  let pastGenerations = 0;
  let told = "";
  let pause: NodeJS.Timeout | undefined;
  let changedInPause = false;

  const generation = (): number => pastGenerations + live.search.shifts;
  const status = (): LogStatus => ({ generation: generation(), query, ...statusOf(live, mapping) });

  function noticeChange(): void {
    changedInPause = pause !== undefined;
    if (changedInPause) return;
    const now = status();
    const text = JSON.stringify(now);
    if (text === told) return;
    told = text;
    onStatus(now);
    pause = setTimeout(() => {
      pause = undefined;
      if (changedInPause) noticeChange();
    }, NOTICE_SPACING_MS);
  }

  function page(wanted: number, count: number, pinned?: string[]): Page {
    const { matches } = live.search;
    const from = Math.max(0, Math.floor(wanted < 0 ? matches.length + wanted : wanted));
    const rows = [];
    for (const selection of matches.slice(from, from + Math.min(count, MAX_PAGE_ROWS))) {
      for (const entry of readEntries(selection, selection.rows)) rows.push(toRow(entry, pinned));
    }
    return { generation: generation(), from, matches: matches.length, rows };
  }

  async function settle(): Promise<void> {
    for (let settled; settled !== live;) await (settled = live).settle();
  }

  /** Makes a call that waits until the files are open. */
  function whenOpen<Args extends unknown[], Result>(
    call: (...args: Args) => Result,
  ): (...args: Args) => Promise<Awaited<Result>> {
    return async (...args): Promise<Awaited<Result>> => {
      await live.opened;
      return await call(...args);
    };
  }

  return {
    status: whenOpen(status),
    settled: () => settle().then(status),
    setMapping: whenOpen((chosen) => {
      mapping = chosen;
      pastGenerations = generation() + 1;
      live[Symbol.dispose]();
      live = new LiveLog({ ...options, mapping }, live.search.terms, noticeChange);
    }),
    setQuery: whenOpen((text) => {
      const { terms, errors } = parseQuery(text);
      if (errors.length > 0 || text === query) return errors;
      query = text;
      pastGenerations = generation() + 1;
      live.setTerms(terms);
      return [];
    }),
    page: whenOpen(page),
    lastRows: whenOpen((count, pinned) => {
      if (!isIndexing(live) && live.search.progress === 1) return page(-count, count, pinned).rows;
      const entries = lastEntries(live.set, Math.min(count, MAX_PAGE_ROWS), entryMatcher(live.search.terms));
      return entries.map((entry) => toRow(entry, pinned));
    }),
    detail: whenOpen((row) => {
      const entry = entryAt(live.set, row);
      return entry ? toDetail(entry) : null;
    }),
    positionOf: whenOpen((row) => live.search.matches.positionOf(row) ?? null),
    findFailure: whenOpen((from, direction) => nearestFailure(live.search.matches, from, direction === "next") ?? null),
    facets: whenOpen((limit = 100) => {
      const facet = (role: NameRole) => facetOf(countNames(live.search.selectionsWithout(role), role), limit);
      return { agent: facet("agent"), run: facet("run"), type: facet("type") };
    }),
    histogram: whenOpen((buckets) => histogramOf(live.search.selections, buckets)),
    complete: whenOpen((text, cursor) => completeQuery(text, cursor, vocabularyOf(live.set))),
    runs: whenOpen((limit = 1000) =>
      listRuns(
        live.set.files.flatMap((file) => file.blocks),
        limit,
      ),
    ),
    timeline: whenOpen((run) => timelineOf(live.set, run)),
    exportTo: (path, format = "jsonl", pinned = []) =>
      settle().then(() => exportMatches(live.set, inOrder(live.search.lists), { path, format, pinned })),
    copyMatches: () => settle().then(() => copyOf(live.search.matches)),
  };
}
