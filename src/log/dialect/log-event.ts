import type { Lifecycle, RowRef } from "../log-types.js";
import { meaningOf } from "../meaning.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { type JsonObject, parseJson, valueAt } from "../records/parse-json.js";
import type { RawRow } from "../records/row-cursor.js";
import { type Dialect, type Field, nameOf } from "./dialect.js";
import { OWN_FIELDS, PAYLOAD_KEYS } from "./field-names.js";
import { parseTimePrefix } from "./parse-time.js";
import { unwrapped } from "./wrapping.js";

interface Located extends RowRef {
  /** 0 where reading began in the middle of the file. */
  line: number;
  /** In bytes. */
  length: number;
  text: string;
}

/** A record of any dialect, in our terms. `accessOf` in meaning.ts tells which file it read or wrote. */
export interface LogEvent extends Located {
  kind: "event";
  /** Epoch ms. */
  time: number | undefined;
  zoneless: boolean;
  agent: string | undefined;
  run: string | undefined;
  type: string | undefined;
  invocation: string | undefined;
  lifecycle: Lifecycle | undefined;
  failure: boolean;
  /** The payload field's value, else an object of the keys that have no role. */
  payload: unknown;
  /** The whole record, out of any wrapping. Integers beyond 2^53 are strings, as written. */
  record: JsonObject;
  /** The fields that gave the time, agent, run and type. */
  sources: (Field | undefined)[];
}

export interface UnreadableStretch extends Located {
  kind: "unreadable" | "oversized";
}

export type LogEntry = LogEvent | UnreadableStretch;

const INVOCATION_KEYS = ["invocation_id", "invocationId", "instance_id", "instanceId"];
const PAYLOAD_ORDER = [...PAYLOAD_KEYS].flatMap((key) => [
  key,
  key[0]!.toUpperCase() + key.slice(1),
  key.toUpperCase(),
]);
const PAYLOAD_RANKS = new Map(PAYLOAD_ORDER.map((key, index) => [key, index]));

/** The JSON of an event's row, without a time before it or separators after it. */
export function recordText(rowText: string): string {
  return rowText.slice(rowText.indexOf("{"), rowText.lastIndexOf("}") + 1);
}

export function parseRecord(rowText: string): JsonObject {
  return parseJson(recordText(rowText)) as JsonObject;
}

export function toEntry(row: RawRow, file: string, dialect: Dialect): LogEntry {
  const { kind, offset, line, length, text } = row;
  if (kind !== "event") return { kind, file, offset, line, length, text };

  const record = unwrapped(parseRecord(text), dialect.rules.wrapping);
  const roles = dialect.rolesOf(record);
  const time = roles.time ?? (text.startsWith("{") ? undefined : parseTimePrefix(text));
  const type = nameOf(roles.values[3]);
  const { lifecycle, failure } = meaningOf(type, roles.signals, roles.fields[3]?.path === OWN_FIELDS.type);
  return {
    kind,
    file,
    offset,
    line,
    length,
    text,
    time: time?.ms,
    zoneless: time?.zoneless ?? false,
    agent: nameOf(roles.values[1]),
    run: nameOf(roles.values[2]),
    type,
    invocation: nameOf(record[INVOCATION_KEYS.find((key) => Object.hasOwn(record, key)) ?? "invocation_id"]),
    lifecycle,
    failure,
    payload: payloadOf(record, roles.fields, dialect.rules.mapping.payload),
    record,
    sources: roles.fields,
  };
}

function payloadOf(record: JsonObject, sources: (Field | undefined)[], mapped: string | undefined): unknown {
  const chosen = mapped ? valueAt(record, mapped) : undefined;
  if (chosen !== undefined) return chosen;
  if (mapped !== "" && Object.hasOwn(record, "payload")) return record.payload;

  const rest = Object.entries(record).filter(([key]) => !sources.some((field) => field?.path === key));
  const [holder] = rest
    .filter(([key, value]) => PAYLOAD_RANKS.has(key) && (isObject(value) || rest.length === 1))
    .sort(([a], [b]) => PAYLOAD_RANKS.get(a)! - PAYLOAD_RANKS.get(b)!);
  return holder && mapped !== "" ? holder[1] : Object.fromEntries(rest);
}

/** The value of a field such as `payload.tokens.in`: from the payload, else from the record as written. */
export function fieldValue(event: LogEvent, field: string): unknown {
  if (field === "payload") return event.payload;
  const path = field.replace(/^payload\./, "");
  const inPayload = valueAt(event.payload, path);
  return inPayload === undefined ? valueAt(event.record, path) : inPayload;
}
