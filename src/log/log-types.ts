// The data that `LogReader` takes and gives. All of it survives JSON, and nothing here needs Node.
// Times are epoch milliseconds, lines count from 1, and positions among the matches count from 0.
import type { RunList, Timeline } from "./timeline-types.js";

export const ROLES = ["time", "agent", "run", "type"] as const;
export type Role = (typeof ROLES)[number];

export const NAME_ROLES = ["agent", "run", "type"] as const;
export type NameRole = (typeof NAME_ROLES)[number];

/** Dotted paths that override detection. An empty string says that the log has no such field. */
export type FieldMapping = Partial<Record<Role | "payload", string>>;

export interface LogOptions {
  /** Several logs are merged by time. A log need not exist yet. */
  paths: string[];
  mapping?: FieldMapping;
  /** A fleet's root. The segments in its `.fleet/archive` come before the first log. Default: beside each log. */
  root?: string;
  /** Of a large log, index only the start until `resume` is called, which leaves the processor to a view that is loading. */
  paused?: boolean;
}

/** `oversized` is a record past the size or depth limit. */
export type RowKind = "event" | "unreadable" | "oversized";
export type Lifecycle = "start" | "end" | "fail";

/** Names a row whatever the query, for as long as the status has the same `generation`. */
export interface RowRef {
  file: string;
  /** In bytes of UTF-8 text, after any decompression. */
  offset: number;
}

export interface Row extends RowRef {
  kind: RowKind;
  /** `null` only in `lastRows`, until the index has reached the row. */
  line: number | null;
  time: number | null;
  agent: string | null;
  run: string | null;
  type: string | null;
  /** One line, with control characters spelled out. */
  summary: string;
  failure: boolean;
  /** The values of the pinned fields, in the order asked for. */
  pinned: (string | null)[];
}

export interface Page {
  generation: number;
  /** The position of the first row. */
  from: number;
  matches: number;
  rows: Row[];
}

/** The rows that a view wants. `end` is the last `count`, however many there come to be. */
export interface RowWindow {
  from: number | "end";
  count: number;
  pinned: string[];
}

/** The status and a window's rows at one moment, so that the two never disagree. */
export interface Snapshot {
  status: LogStatus;
  page?: Page;
  /** The page was read from the log's end before the index got there, so its positions are a guess. */
  provisional: boolean;
}

/** One value of a record, for a detail view that filters on it or pins it. */
export interface RowField {
  /** As a query or a pinned column names it: `payload.tokens.in`. */
  field: string;
  /** Strings without quotes, and big integers as written. */
  value: string;
}

export interface RowDetail extends Row {
  /** The record as written. Of an oversized one, only the start. */
  text: string;
  /** The same, indented, with every number as written. */
  pretty: string;
  bytes: number;
  fields: RowField[];
}

export interface FileStatus {
  path: string;
  state: "present" | "absent" | "refused";
  /** Why it was refused. */
  problem?: string;
  /** What last made the rows start again. */
  lastReset?: "truncated" | "replaced" | "deleted";
  /** It is gzip or UTF-16, so offsets are not those of the file on disk. */
  decoded: boolean;
  bytes: number;
  /** The length of a half-written last line, which is not yet a row. */
  pendingBytes: number;
}

export interface FieldChoice {
  /** The fields that gave this role its values, most used first. */
  taken: string[];
  /** Whether the mapping chose it. */
  mapped: boolean;
  /** Other fields that could be meant, likeliest first. */
  candidates: { path: string; example: string }[];
}

export interface LogStatus {
  /** Changes whenever positions seen before may mean other rows: a new query or mapping, a reset, a merge. */
  generation: number;
  files: FileStatus[];
  /** All rows indexed so far: events, unreadable and oversized. */
  rows: number;
  unreadable: number;
  failures: number;
  query: string;
  matches: number;
  /** From 0 to 1 while a backlog is being read, else `null`. */
  indexing: number | null;
  /** From 0 to 1 while the query is working through the rows, else `null`. */
  searching: number | null;
  fields: Record<Role, FieldChoice>;
  /** Some times had no zone and were taken as UTC. */
  zoneless: boolean;
  /** What a person should know about how the log was read, a sentence each. */
  notes: string[];
}

/** A mistake in a query, from `start` up to `end` in its text. */
export interface QueryError {
  message: string;
  start: number;
  end: number;
}

export interface Completions {
  /** The part of the query that an item's `insert` replaces. */
  start: number;
  end: number;
  items: { label: string; insert: string; kind: "field" | "value"; detail?: string }[];
}

export interface Facet {
  /** The most frequent first. Counts leave out the query's own terms on this role, so other choices stay visible. */
  values: { value: string; count: number }[];
  distinct: number;
  /** There were too many distinct values to count them all. */
  truncated: boolean;
}
export type Facets = Record<NameRole, Facet>;

/** Bucket `i` covers `bucketMs` from `start + i * bucketMs`. No buckets if no match has a time. */
export interface Histogram {
  start: number;
  bucketMs: number;
  counts: number[];
  failures: number[];
}

export type ExportFormat = "jsonl" | "csv";

/** What a front end can ask of an open log. All but `lastRows` and `detail` cover what is indexed so far. */
export interface LogApi {
  status(): Promise<LogStatus>;
  /** The status once all that the files hold now is indexed and searched. */
  settled(): Promise<LogStatus>;
  resume(): Promise<void>;
  setMapping(mapping: FieldMapping): Promise<void>;
  /** Drops any search under way and starts this one. A query with mistakes changes nothing, and they are returned. */
  setQuery(query: string): Promise<QueryError[]>;
  /** Matches by position. A negative `from` counts from the end. */
  page(from: number, count: number, pinned?: string[]): Promise<Page>;
  /** The last matches, at once: while `indexing`, they are read straight from the ends of the files. */
  lastRows(count: number, pinned?: string[]): Promise<Row[]>;
  /** A new search gets a moment to finish first. The page is left out while the generation is still `held`. */
  snapshot(window: RowWindow, held?: number): Promise<Snapshot>;
  detail(row: RowRef): Promise<RowDetail | null>;
  /** The row's position among the matches, or `null` if it is not one. */
  positionOf(row: RowRef): Promise<number | null>;
  /** The position of the nearest matching failure after or before `position`, which may be -1 or `matches`. */
  findFailure(position: number, direction: "next" | "previous"): Promise<number | null>;
  facets(limit?: number): Promise<Facets>;
  /** At most `buckets` buckets of a round width, over the matches. */
  histogram(buckets: number): Promise<Histogram>;
  complete(query: string, cursor: number): Promise<Completions>;
  /** Runs and timelines ignore the query. */
  runs(limit?: number): Promise<RunList>;
  timeline(run: string | null): Promise<Timeline>;
  /** Writes all matches to a file, and gives their number, or `null` if it was cancelled. */
  exportTo(path: string, format?: ExportFormat, pinned?: string[]): Promise<number | null>;
  /** Stops the export to this file, which stays as it was. */
  cancelExport(path: string): Promise<void>;
  /** The matching events as written, for the clipboard: as many as fit the limit on copying. */
  copyMatches(): Promise<{ text: string; rows: number; truncated: boolean }>;
}
