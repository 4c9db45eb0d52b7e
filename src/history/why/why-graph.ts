// What Why takes and gives. All of it survives JSON, and nothing here needs Node. Times are epoch milliseconds.
import type { Evidence } from "../checks/check-finding.js";

export interface Question {
  /** A piece's name, or a file's path relative to the root. */
  target: string;
  /** One top-level key of that file. */
  key?: string;
  /** The member of a collection. */
  name?: string;
  /** Its last write in this run, at this revision, by this time, or with this `event_id`. By default, its last of all. */
  run?: string;
  rev?: number;
  time?: number;
  eventId?: string;
}

export interface WhyGraph {
  /** Nearest first. The first is the write that was asked about. */
  steps: WhyStep[];
  /** The earliest thing that went wrong on the way, if anything did. */
  suspect?: { step: number; message: string; evidence: Evidence[] };
  /** What the graph leaves out, and why. */
  notes: string[];
}

/** One revision of a piece, and how it came to be. */
export interface WhyStep {
  /** Its index in `steps`. */
  id: number;
  file: string;
  piece?: string;
  /** `results/research.json`, or `outline in state.json`. */
  title: string;
  rev?: number;
  /** `researcher wrote it at 03:00:01`, or what stands in for that where the log has no write. */
  summary: string;
  agent?: string;
  run?: string;
  status?: "complete" | "partial";
  note?: string;
  /** It left the file with nothing in it. */
  empty?: boolean;
  event?: Evidence;
  /** What its agent had read by then. */
  inputs: WhyInput[];
  /** Its inputs, or some of them, are left out. */
  truncated?: boolean;
  concerns: Concern[];
}

export interface WhyInput {
  step: number;
  /** `base`: the value that an update, a mark, an append or a rollback built on. */
  kind: "read" | "base";
  event?: Evidence;
  /** The read names no revision or hash, so it is taken to have seen the last write before it. */
  inferred: boolean;
  concerns: Concern[];
}

export interface Concern {
  /** A rule of `check`, `history-gap`, or `partial` or `failed`, which are no findings until somebody reads the value. */
  rule: string;
  message: string;
  evidence: Evidence[];
}
