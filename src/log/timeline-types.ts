// The runs and timelines that `LogReader` gives, in the same terms as the rest of its data.
import type { RowRef } from "./log-types.js";

/** `unfinished` covers both still running and dead. `unknown`: the log does not say when things start and end. */
export type Outcome = "completed" | "failed" | "unfinished" | "unknown";

export interface RunSummary {
  /** `null` gathers the events that name no run. */
  run: string | null;
  outcome: Outcome;
  start: number | null;
  end: number | null;
  durationMs: number | null;
  events: number;
  failures: number;
}

export interface RunList {
  /** The latest first. */
  runs: RunSummary[];
  truncated: boolean;
}

export interface TimelineBar {
  label: string;
  invocation: string | null;
  start: number;
  /** For one that never finished, the time of its last event. */
  end: number;
  outcome: Outcome;
  /** Bars that overlap in a lane are on different tracks, counted from 0. */
  track: number;
  startRow: RowRef;
  endRow: RowRef | null;
}

export interface TimelineMark {
  kind: "read" | "write" | "failure";
  time: number;
  track: number;
  label: string;
  /** Such as `partial`. */
  status: string | null;
  row: RowRef;
}

export interface TimelineLane {
  agent: string | null;
  tracks: number;
  bars: TimelineBar[];
  marks: TimelineMark[];
}

export interface TimelinePoint {
  /** An index into `lanes`. */
  lane: number;
  track: number;
  time: number;
  row: RowRef;
}

export interface TimelineArrow {
  file: string;
  /** The status of what was read, such as `partial`. */
  status: string | null;
  write: TimelinePoint;
  read: TimelinePoint;
}

export interface TimelinePhase {
  name: string;
  start: number;
  end: number;
  /** Who moved to it, and why. */
  agent: string | null;
  note: string | null;
  /** The move to it, or for the first phase the move from it. */
  row: RowRef;
}

/** One delivery of a handoff, or a handoff that has had none. It has at least one of its two ends. */
export interface TimelineHandoff {
  id: string;
  from: string;
  to: string;
  task: string | null;
  /** Counted from 1, and 0 with no receipt. */
  delivery: number;
  outcome: "waiting" | "taken" | "completed" | "released" | "abandoned";
  /** `null` if it was sent in another run, or its sender died before logging it. */
  send: TimelinePoint | null;
  receipt: TimelinePoint | null;
  /** The hash of the blob that holds what the receiver was given. */
  packet: string | null;
}

export interface Timeline {
  run: string | null;
  start: number;
  end: number;
  /** `order`: the events have no times, so every time here is an event's number in the run. */
  axis: "time" | "order";
  lanes: TimelineLane[];
  arrows: TimelineArrow[];
  /** In the order of time. None if the run has no move. */
  phases: TimelinePhase[];
  handoffs: TimelineHandoff[];
  /** The run has more than a timeline holds, and this is its beginning. */
  truncated: boolean;
}

/** `jsonl` is the events as written. `csv` is a table of every row, with the pinned fields. */
