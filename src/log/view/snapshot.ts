import { readEntries } from "../index/read-rows.js";
import { MAX_PAGE_ROWS } from "../limits.js";
import type { LiveLog } from "../live-log.js";
import type { LogStatus, Page, Row, RowWindow, Snapshot } from "../log-types.js";
import { entryMatcher } from "../query/match-entry.js";
import { lastEntries } from "./find-rows.js";
import { toRow } from "./rows.js";

/** While the index is on its way, a view can scroll back through this many of the last rows. */
const PROVISIONAL_ROWS = 100;

export function pageOf(live: LiveLog, wanted: number, count: number, pinned?: string[]): Omit<Page, "generation"> {
  const { matches } = live.search;
  const from = Math.max(0, Math.floor(wanted < 0 ? matches.length + wanted : wanted));
  const rows = [];
  for (const selection of matches.slice(from, from + Math.min(count, MAX_PAGE_ROWS))) {
    for (const entry of readEntries(selection, selection.rows)) rows.push(toRow(entry, pinned));
  }
  return { from, matches: matches.length, rows };
}

/** The last matches, read straight from the ends of the files. */
export function unindexedRows({ set, search }: LiveLog, count: number, pinned?: string[]): Row[] {
  const entries = lastEntries(set, Math.min(count, MAX_PAGE_ROWS), entryMatcher(search.terms));
  return entries.map((entry) => toRow(entry, pinned));
}

export function snapshotOf(live: LiveLog, status: LogStatus, { from, count, pinned }: RowWindow): Snapshot {
  const { generation } = status;
  if (from !== "end" || status.indexing === null) {
    const page = pageOf(live, from === "end" ? -count : from, count, pinned);
    return { status, page: { ...page, generation }, provisional: false };
  }
  const rows = unindexedRows(live, Math.max(count, PROVISIONAL_ROWS), pinned);
  const first = Math.max(0, status.matches - rows.length);
  return { status, page: { generation, from: first, matches: first + rows.length, rows }, provisional: true };
}
