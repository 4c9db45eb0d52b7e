import { recordText } from "../../log/dialect/log-event.js";
import { isContentHash } from "../../runtime/typescript/content-hash.js";
import type { FleetEvent, StateWritten } from "../../runtime/typescript/event.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";

/** What every event of history has. */
export interface Logged {
  /** Its `event_id`. */
  id: string;
  agent: string;
  run: string | undefined;
  invocation: string | undefined;
  /** Epoch ms. */
  time: number | undefined;
  /** The event as it is written. */
  text: string;
  /** A compaction kept it, and let go of the events around it. */
  isSnapshot: boolean;
}

export interface Revision extends Logged, StateWritten {
  kind: "revision";
}

export interface Append extends Logged {
  kind: "append";
  file: string;
  piece: string | null;
  offset: number;
  bytes: number;
  hash: string;
}

export interface LifecycleEvent extends Logged {
  kind: "started" | "completed" | "failed";
}

export type HistoryEvent = Revision | Append | LifecycleEvent;

const RELEVANT = /"(state_written|state_appended|started|completed|failed)"/;

/** The event in a row of the log, if the accessors wrote it and it changes state or begins or ends an invocation. */
export function historyEventOf(row: string): HistoryEvent | undefined {
  const event = RELEVANT.test(row) ? parsed(recordText(row)) : undefined;
  if (typeof event?.event_id !== "string") return undefined;
  const time = Date.parse(String(event.timestamp));
  const logged: Logged = {
    id: event.event_id,
    agent: textOf(event.agent_id) ?? "(unnamed agent)",
    run: textOf(event.run_id),
    invocation: textOf(event.invocation_id),
    time: Number.isNaN(time) ? undefined : time,
    text: recordText(row),
    isSnapshot: isObject(event.payload) && event.payload["snapshot"] === true,
  };
  const { event_type: type, payload } = event;
  if (type === "started" || type === "completed" || type === "failed") return { kind: type, ...logged };
  if (!isObject(payload) || !isPathInRoot(payload.file)) return undefined;
  if (type === "state_written") return revisionOf(logged, payload.file, payload);
  return type === "state_appended" ? appendOf(logged, payload.file, payload) : undefined;
}

function revisionOf(logged: Logged, file: string, payload: Record<string, unknown>): Revision | undefined {
  const { rev, before, after, status, restored, patch, blob } = payload;
  if (!isCount(rev) || rev === 0 || (after !== null && !isContentHash(after))) return undefined;
  return {
    kind: "revision",
    file,
    piece: textOf(payload.piece) ?? null,
    rev,
    op: (textOf(payload.op) ?? "write") as Revision["op"],
    before: isContentHash(before) ? before : null,
    after,
    status: status === "complete" || status === "partial" ? status : null,
    note: textOf(payload.note),
    restored: isCount(restored) ? restored : undefined,
    patch: Array.isArray(patch) ? (patch as Revision["patch"]) : undefined,
    blob: textOf(blob),
    ...logged,
  };
}

function appendOf(logged: Logged, file: string, payload: Record<string, unknown>): Append | undefined {
  const { piece, offset, bytes, hash } = payload;
  if (!isCount(offset) || !isCount(bytes) || !isContentHash(hash)) return undefined;
  return { kind: "append", file, piece: textOf(piece) ?? null, offset, bytes, hash, ...logged };
}

/** Anybody can write a log, and a fork creates the files that it names. */
function isPathInRoot(file: unknown): file is string {
  return typeof file === "string" && file === normalizeTemplate(file) && !/^($|\/|\.\.(\/|$)|[a-z]:)|\0/i.test(file);
}

function parsed(text: string): Partial<FleetEvent> | undefined {
  try {
    return JSON.parse(text) as FleetEvent;
  } catch {
    return undefined;
  }
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
