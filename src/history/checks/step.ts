import type { LogEvent } from "../../log/dialect/log-event.js";
import type { Lifecycle } from "../../log/log-types.js";
import type { JsonObject } from "../../log/records/parse-json.js";

/** One row of a log, in any dialect, reduced to what the checks reason about. */
export interface Step {
  log: string;
  line: number;
  offset: number;
  bytes: number;
  /** Its place among all the steps that were taken in. */
  order: number;
  /** Epoch ms, or ISO text that `timeOf` parses: few steps are ever asked for their time. */
  stamp: string | number | undefined;
  agent: string | undefined;
  run: string | undefined;
  type: string | undefined;
  id: string | undefined;
  invocation: string | undefined;
  action: Lifecycle | "handoff" | "lock" | "unlock" | "problem" | "unreadable" | "oversized" | undefined;
  /** The error of a failure, or the receiver of a handoff. */
  about: string | undefined;
  /** The task that a start, an end or a handoff names. */
  task: string | undefined;
  use: Use | undefined;
  /** Only while the step is being taken in, so that a step kept as evidence holds no payload. */
  source: LogEvent | OwnLine | undefined;
}

/** A line of the accessors that is known to be well formed, and has not been parsed. */
export interface OwnLine {
  kind: "own";
  text: string;
  payloadText: string | undefined;
  /** The members after `invocation_id`, each with its leading comma. */
  extrasText: string;
}

/** What a step did with a file. */
export interface Use {
  kind: "read" | "write" | "append" | "mark";
  file: string;
  piece: string | undefined;
  /** The part of the file that a hand-written event names. */
  key: string | undefined;
  rev: number | undefined;
  /** Logged by the accessors, so its revision and hashes can be relied on. */
  exact: boolean;
  op: string | undefined;
  /** Hashes of the whole file: null if it is absent, undefined if the event does not say. A read has only `after`. */
  before: string | null | undefined;
  after: string | null | undefined;
  status: "complete" | "partial" | undefined;
  note: string | undefined;
  /** The patch of a commit, or the value in a hand-written event, as JSON. */
  change: string | undefined;
  /** A hand-written event says that a lock or a version check protected the write. */
  guarded: boolean;
  /** The event only names the file. That it wrote the file is a guess. */
  inferred: boolean;
}

export interface RowPlace {
  log: string;
  line: number;
  offset: number;
  bytes: number;
}

/** Every step is made here, so that all have one hidden class and the rules stay fast. */
export function blankStep({ log, line, offset, bytes }: RowPlace): Step {
  return {
    log,
    line,
    offset,
    bytes,
    order: 0,
    stamp: undefined,
    agent: undefined,
    run: undefined,
    type: undefined,
    id: undefined,
    invocation: undefined,
    action: undefined,
    about: undefined,
    task: undefined,
    use: undefined,
    source: undefined,
  };
}

export function blankUse(kind: Use["kind"], file: string): Use {
  return {
    kind,
    file,
    piece: undefined,
    key: undefined,
    rev: undefined,
    exact: false,
    op: undefined,
    before: undefined,
    after: undefined,
    status: undefined,
    note: undefined,
    change: undefined,
    guarded: false,
    inferred: false,
  };
}

export function timeOf({ stamp }: Step): number | undefined {
  const time = typeof stamp === "string" ? Date.parse(stamp) : stamp;
  return Number.isNaN(time) ? undefined : time;
}

export function payloadOf({ source }: Step): unknown {
  if (source?.kind !== "own") return source?.payload;
  return source.payloadText ? JSON.parse(source.payloadText) : (JSON.parse(source.text) as JsonObject).payload;
}

/** An object that has the event's optional fields, such as `event_version`. */
export function extrasOf({ source }: Step): JsonObject {
  if (source?.kind !== "own") return source?.record ?? {};
  return JSON.parse(`{${source.extrasText.slice(1)}}`) as JsonObject;
}
