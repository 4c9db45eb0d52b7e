import type { Lock } from "../locks/lock.js";
import type { FleetOutline } from "../state/outline.js";
import type { FleetSnapshot, ValuePath } from "../state/snapshot.js";

/** What a row stands for. It stays the same from one snapshot to the next, and so makes the row's id. */
export type Address = (
  | { kind: "fleet" | "locks" | "agents" | "findings" | "tasks" | "knowledge" | "phase" | "handoffs" }
  | { kind: "folder" | "file" | "log" | "lock" | "transitions"; path: string }
  | { kind: "value"; path: string; keys: ValuePath }
  | {
      kind: "invocation" | "notice" | "finding" | "evidence" | "conflict" | "move" | "handoff" | "memory";
      name: string;
    }
) & {
  /** Set on a group that holds one stretch of a long list of children. */
  page?: Page;
};

export interface Page {
  start: number;
  size: number;
}

export type Mark = "added" | "changed" | "partial" | "absent" | "warning" | "error" | "past";

/** One line of the tree, as plain text. */
export interface Row {
  address: Address;
  label: string;
  /** Shown beside the label, most telling first. */
  facts: string[];
  /** The lines of its tooltip. */
  details: string[];
  /** A codicon. A file has none, and gets its icon from the icon theme. */
  icon?: string;
  mark?: Mark;
  /** How it starts out, if it has children. */
  children?: "shown" | "folded";
  /** What a click opens. */
  place?: Place;
  /** The piece that it is, or is part of. */
  piece?: string;
  /** Finds its events in the log. */
  query?: string;
  /** The event that a click shows in the log. */
  event?: Place;
  lock?: Lock;
  /** What the command that opens its view is told, besides the fleet. */
  request?: Record<string, string>;
  /** It shows what was, so what is known of the present does not apply to it. */
  isPast?: boolean;
}

/** What a row says of a section of the spec. */
export type Summary = Pick<Row, "facts" | "details"> & Partial<Row>;

/** An absolute path. Lines and columns count from 1. */
export interface Place {
  file: string;
  /** What to open in its stead, such as its content at a past point. */
  uri?: string;
  line?: number;
  column?: number;
  length?: number;
}

/** All that rows are drawn from. */
export interface View {
  outline: FleetOutline;
  snapshot: FleetSnapshot;
  now: number;
  /** How long a change stays marked. */
  markMs: number;
}
