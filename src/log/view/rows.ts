import { fieldValue, type LogEntry, type LogEvent, recordText } from "../dialect/log-event.js";
import type { Row, RowDetail, RowField } from "../log-types.js";
import { layoutJson } from "../records/layout-json.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { leavesOf, textOf } from "../records/parse-json.js";
import { shortLine, summaryOf } from "./summary.js";

const MAX_FIELDS = 500;

export function toRow(entry: LogEntry, pinned: readonly string[] = []): Row {
  const event = entry.kind === "event" ? entry : undefined;
  return {
    file: entry.file,
    offset: entry.offset,
    kind: entry.kind,
    line: entry.line || null,
    time: event?.time ?? null,
    agent: event?.agent ?? null,
    run: event?.run ?? null,
    type: event?.type ?? null,
    summary: summaryOf(entry),
    failure: event?.failure ?? false,
    pinned: pinned.map((field) => {
      const value = event && fieldValue(event, field);
      return value === undefined ? null : shortLine(textOf(value));
    }),
  };
}

export function toDetail(entry: LogEntry): RowDetail {
  const row = toRow(entry);
  if (entry.kind !== "event") return { ...row, text: entry.text, pretty: entry.text, bytes: entry.length, fields: [] };
  const text = recordText(entry.text);
  return { ...row, text, pretty: layoutJson(text, "  "), bytes: Buffer.byteLength(text), fields: fieldsOf(entry) };
}

/** The payload's values, and then those of the record's other keys that have no role. */
export function fieldsOf({ payload, record, sources }: LogEvent): RowField[] {
  const others = Object.entries(record).filter(
    ([key, value]) => value !== payload && !sources.some((field) => field?.path === key),
  );
  const fields = new Map<string, string>(isObject(payload) ? [] : [["payload", textOf(payload)]]);
  for (const object of [payload, Object.fromEntries(others)]) {
    for (const [path, value] of leavesOf(object)) {
      if (fields.size >= MAX_FIELDS) break;
      if (!fields.has(`payload.${path}`)) fields.set(`payload.${path}`, textOf(value));
    }
  }
  return [...fields].map(([field, value]) => ({ field, value }));
}
