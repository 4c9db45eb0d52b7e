import { once } from "node:events";
import { LiveLog } from "./live-log.js";
import type { ExportFormat, LogApi, LogOptions, LogStatus, NameRole, Page, RowWindow, Snapshot } from "./log-types.js";
import { completeQuery } from "./query/complete-query.js";
import { parseQuery } from "./query/parse-query.js";
import { copyOf, exportMatches } from "./view/export-file.js";
import { countNames, facetOf } from "./view/facets.js";
import { entryAt, nearestFailure } from "./view/find-rows.js";
import { histogramOf } from "./view/histogram.js";
import { isIndexing, statusOf } from "./view/log-status.js";
import { inOrder } from "./view/merged-matches.js";
import { toDetail } from "./view/rows.js";
import { timelineOf } from "./timeline/run-timeline.js";
import { listRuns } from "./timeline/runs.js";
import { pageOf, snapshotOf, unindexedRows } from "./view/snapshot.js";
import { vocabularyOf } from "./view/vocabulary.js";

/** A change is told at once, unless the last was told less than this long ago. */
const NOTICE_SPACING_MS = 15;
/** Each notice costs a view a paint, which takes a core from the indexing that it tells of. */
const PROGRESS_SPACING_MS = 100;
/** A search that takes less goes straight from the old rows to the new. */
const QUICK_SEARCH_MS = 150;

/** `LogApi` in this thread, for as long as the thread lives. */
export function createLogService(options: LogOptions, onStatus: (status: LogStatus) => void): LogApi {
  let mapping = options.mapping ?? {};
  let query = "";
  let live = new LiveLog(options, [], noticeChange);
  let pastGenerations = 0;
  let told = "";
  let pause: NodeJS.Timeout | undefined;
  let changedInPause = false;
  let shownSearch = live.search;
  const exports = new Map<string, AbortController>();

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
    pause = setTimeout(
      () => {
        pause = undefined;
        if (changedInPause) noticeChange();
      },
      now.indexing === null ? NOTICE_SPACING_MS : PROGRESS_SPACING_MS,
    );
  }

  function page(from: number, count: number, pinned?: string[]): Page {
    return { generation: generation(), ...pageOf(live, from, count, pinned) };
  }

  async function snapshot(window: RowWindow, held?: number): Promise<Snapshot> {
    if (shownSearch !== live.search && !isIndexing(live)) await live.searchedWithin(QUICK_SEARCH_MS);
    shownSearch = live.search;
    const now = status();
    return now.generation === held ? { status: now, provisional: false } : snapshotOf(live, now, window);
  }

  async function exportTo(path: string, format: ExportFormat = "jsonl", pinned: string[] = []): Promise<number | null> {
    const controller = new AbortController();
    const { signal } = controller;
    exports.set(path, controller);
    try {
      await Promise.race([settle(), once(signal, "abort")]);
      return await exportMatches(live.set, inOrder(live.search.lists), { path, format, pinned, signal });
    } finally {
      exports.delete(path);
    }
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
    resume: () => Promise.resolve(live.resume()),
    setMapping: whenOpen((chosen) => {
      mapping = chosen;
      pastGenerations = generation() + 1;
      live[Symbol.dispose]();
      live = new LiveLog({ ...options, mapping, paused: false }, live.search.terms, noticeChange);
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
    lastRows: whenOpen((count, pinned) =>
      isIndexing(live) || live.search.progress < 1
        ? unindexedRows(live, count, pinned)
        : page(-count, count, pinned).rows,
    ),
    snapshot: whenOpen(snapshot),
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
    exportTo,
    cancelExport: (path) => Promise.resolve(exports.get(path)?.abort()),
    copyMatches: () => settle().then(() => copyOf(live.search.matches)),
  };
}
