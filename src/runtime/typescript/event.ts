import { randomUUID } from "node:crypto";
import type { PatchOperation } from "./json-patch.js";
import { jsonText } from "./json-value.js";

/** The agent of a commit that records a change made outside the accessors. */
export const EXTERNAL_AGENT = "(external)";
/** The agent of the resets that `startRun` commits. */
export const FLEET_AGENT = "(fleet)";
/** The agent of what a person does through Fleet State itself, such as a rollback. */
export const OPERATOR_AGENT = "(operator)";

export const BUILT_IN_EVENTS = ["started", "completed", "failed", "state_read", "state_written", "state_appended"];

export type Status = "complete" | "partial";

/** One line of the log. The spec's `events.fields` stand beside these keys. */
export interface FleetEvent<Payload = unknown> {
  timestamp: string;
  agent_id: string;
  run_id: string;
  event_type: string;
  payload: Payload;
  event_id: string;
  /** Null for `(external)` and `(fleet)`. */
  invocation_id: string | null;
  event_version?: number;
  attachments?: Record<string, { blob: string; bytes: number }>;
}

export type Operation = "write" | "update" | "mark" | "delete" | "rollback" | "reset" | "external";

/** The payload of `state_written`. */
export interface StateWritten {
  file: string;
  /** Null for an outside edit of a file that several pieces share. */
  piece: string | null;
  rev: number;
  op: Operation;
  before: string | null;
  after: string | null;
  status: Status | null;
  note?: string;
  /** The revision that a rollback restored. */
  restored?: number;
  patch?: PatchOperation[];
  blob?: string;
  /** The revisions before it have expired. */
  snapshot?: true;
}

/** Whose name an event bears. */
export interface Author {
  agent: string;
  run: string;
  invocation: string | null;
  fields?: Readonly<Record<string, unknown>>;
}

export function eventLine(author: Author, type: string, payload: unknown, extras?: object): string {
  const event: FleetEvent = {
    timestamp: new Date().toISOString(),
    agent_id: author.agent,
    run_id: author.run,
    event_type: type,
    payload,
    event_id: randomUUID(),
    invocation_id: author.invocation,
  };
  // The second copy of `event` keeps a field from replacing a built-in key; the first fixes the order of keys.
  return jsonText(author.fields || extras ? { ...event, ...author.fields, ...extras, ...event } : event);
}
