import { Dialect } from "../../log/dialect/dialect.js";
import { type LogEntry, type LogEvent, toEntry } from "../../log/dialect/log-event.js";
import type { JsonObject } from "../../log/records/parse-json.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { pointerSteps } from "../../runtime/typescript/json-patch.js";
import type { Rights } from "./rights.js";
import { INBOXES, sectionPieceOf } from "./section-rights.js";

const STATE_EVENTS = ["state_read", "state_written", "state_appended"];
/** The hashes are of the whole file, so they would confirm a guess at its other keys. */
const OF_ONE_KEY = ["piece", "file", "rev", "op", "status", "note", "restored", "in_run", "snapshot"];
const OF_ANY_FAILURE = ["error_type", "cancelled", "duration_ms"];
const OWN_DIALECT = new Dialect();

/** An event as a reader may see it: itself, a copy with less in it, or nothing. */
export function visibleEvent(entry: LogEntry, rights: Rights): LogEvent | undefined {
  // Nothing tells whose a torn line is.
  if (entry.kind !== "event") return undefined;
  const { type = "", payload, record } = entry;
  if (isObject(payload) && typeof record.event_id === "string" && "invocation_id" in record) {
    if (STATE_EVENTS.includes(type) && typeof payload.file === "string" && "piece" in payload) {
      return visibleAccess(entry, payload, rights);
    }
    const section = sectionPieceOf(type, payload);
    if (section !== undefined && rights.readable.has(section)) return entry;
    if (section !== undefined && rights.hides(section)) {
      return section === INBOXES ? visibleHandoff(entry, payload, rights) : undefined;
    }
    if (type === "failed" && rights.hidesAny && "error_type" in payload) return visibleFailure(entry, payload, rights);
  }
  if (!rights.hidesAny) return entry;
  const json = entry.text.includes("\\") ? JSON.stringify(record) : entry.text;
  const isHidden = entry.failure ? rights.isHiddenInProse(JSON.stringify(payload)) : false;
  return isHidden || rights.isHiddenInJson(json) ? withheld(entry, {}) : entry;
}

function visibleAccess(event: LogEvent, payload: JsonObject, rights: Rights): LogEvent | undefined {
  const [piece, file] = [typeof payload.piece === "string" ? payload.piece : null, payload.file as string];
  if (!rights.seesPiece(piece, file)) return undefined;
  const key = piece === null ? undefined : rights.readable.get(piece)?.key;
  if (rights.exposureOf(file) === "open") return event;
  const isOwn = (step: unknown): boolean => isObject(step) && pointerSteps(String(step.path))[0] === key;
  const patch = key !== undefined && Array.isArray(payload.patch) ? payload.patch.filter(isOwn) : undefined;
  return rewritten(event, { ...event.record, payload: { ...only(payload, OF_ONE_KEY), patch } });
}

/** Others see that work changed hands, and no more. */
function visibleHandoff(event: LogEvent, payload: JsonObject, { agent }: Rights): LogEvent {
  if (agent !== undefined && (payload.from === agent || payload.to === agent)) return event;
  return rewritten(event, { ...event.record, payload: only(payload, ["id", "from", "to"]), attachments: undefined });
}

/** The accessors' own errors name the piece whose note or keys they quote. A stack may hold other errors' texts. */
function visibleFailure(event: LogEvent, payload: JsonObject, rights: Rights): LogEvent {
  const kept = only(payload, OF_ANY_FAILURE);
  if (rights.isHiddenInProse(String(payload.error))) return withheld(event, kept);
  return rewritten(event, { ...event.record, payload: { error: payload.error, ...kept } });
}

function withheld(event: LogEvent, kept: JsonObject): LogEvent {
  const { time, agent, run, type, invocation, record } = event;
  return rewritten(event, {
    timestamp: time === undefined ? undefined : new Date(time).toISOString(),
    agent_id: agent,
    run_id: run,
    event_type: type,
    payload: { ...kept, withheld: true },
    event_id: record.event_id,
    invocation_id: invocation,
  });
}

/** Made anew from its text, so that no query can match what was taken out. */
function rewritten({ file, offset, line }: LogEvent, record: object): LogEvent {
  const text = JSON.stringify(record);
  return toEntry({ kind: "event", offset, line, length: text.length, text }, file, OWN_DIALECT) as LogEvent;
}

function only(payload: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(payload).filter(([key]) => keys.includes(key)));
}
