import type { Lifecycle } from "../../log/log-types.js";
import type { JsonObject } from "../../log/records/parse-json.js";

/** What an end is `about` if it calls its work partial, and names no file. */
export const PARTIAL_ENDING = "it ended as partial";

/** One row of a log, in any dialect, reduced to what the checks reason about. */
export interface Step {
  log: string;
  line: number;
  offset: number;
  bytes: number;
  /** Its place among all the steps that were taken in. */
  order: number;
  /** Epoch ms. */
  time: number | undefined;
  agent: string | undefined;
  run: string | undefined;
  type: string | undefined;
  /** The hash of an id that is long enough to be unique. A shorter one is a counter, and stays a text. */
  id: number | string | undefined;
  invocation: string | undefined;
  action: Lifecycle | "handoff" | "lock" | "unlock" | "problem" | "unreadable" | "oversized" | undefined;
  /** The error of a failure, the receiver of a handoff, or `PARTIAL_ENDING`. */
  about: string | undefined;
  /** The task that a start, an end or a handoff names. */
  task: string | undefined;
  use: Use | undefined;
  /** Only while the step is being taken in, so that a step kept as evidence holds no payload. */
  source: Source | undefined;
}

/** The event behind a step, which may not have been parsed yet. */
export interface Source {
  /** The field that gave its time, agent, run and type. Events that agree in these share one list. */
  paths: readonly (string | undefined)[];
  /** It has the ids that the accessors give an event. */
  isOwn: boolean;
  payload: () => unknown;
  record: () => JsonObject;
  /** Decodes one member of the payload. Set if this is also the source of other events with the same keys and types. */
  member: ((key: string) => unknown) | undefined;
  /** Whoever read it has found that it fits the spec's schemas. */
  fits: boolean;
}

/** What a step did with a file. */
export interface Use {
  /** A `failed-write` makes no revision, since the file may be as it was. */
  kind: "read" | "write" | "append" | "mark" | "failed-write";
  file: string;
  piece: string | undefined;
  /** The part of the file that a hand-written event names. */
  key: string | undefined;
  rev: number | undefined;
  /** Logged by the accessors, so its revision and hashes can be relied on. */
  exact: boolean;
  op: string | undefined;
  /** `hashText` of the file's hashes: null if it is absent, undefined if the event does not say. A read has only `after`. */
  before: number | null | undefined;
  after: number | null | undefined;
  status: "complete" | "partial" | undefined;
  note: string | undefined;
  /** The patch of a commit, or the value in a hand-written event, as JSON. */
  change: string | undefined;
  /** Where the accessors appended a record, and its length. */
  offset: number | undefined;
  bytes: number | undefined;
  /** A hand-written event says that a lock or a version check protected the write. */
  guarded: boolean;
  /** The event only names the file, or failed. That it wrote the file is a guess. */
  inferred: boolean;
  /** Set if the event has a list of files: what it did with each. The fields above are those of the first. */
  several?: Use[];
}

/** Every step is made here, so that all have one hidden class and the rules stay fast. */
export function blankStep(log: string, line: number, offset: number, bytes: number): Step {
  return {
    log,
    line,
    offset,
    bytes,
    order: 0,
    time: undefined,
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
    offset: undefined,
    bytes: undefined,
    guarded: false,
    inferred: false,
  };
}
