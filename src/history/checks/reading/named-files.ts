// A hand-written event may name its file inside an object, or several in a list. Each is read as a flat event would be.
import type { LogEvent } from "../../../log/dialect/log-event.js";
import type { JsonObject } from "../../../log/records/parse-json.js";
import { isObject } from "../../../runtime/typescript/json-value.js";
import { type EventFields, meaningOfKey } from "./event-fields.js";

/** The list of files in an event that `reads`, or else writes or ends. */
export function fileListOf({ file, files, inputs, outputs }: EventFields, reads: boolean): unknown[] | undefined {
  return typeof file === "string" ? undefined : [file, files, reads ? inputs : outputs].find(Array.isArray);
}

/** The event as if it had named this one file in its payload. What an object says of it outranks the rest. */
export function aboutFile(event: LogEvent, named: unknown, mayBeName: boolean): LogEvent | undefined {
  const own = isObject(named) ? named : {};
  const file = isObject(named) ? (pathIn(named) ?? (mayBeName ? named.name : undefined)) : named;
  if (typeof file !== "string" || file === "") return undefined;
  const said = new Set(Object.keys(own).map(meaningOfKey)).add("file");
  const around = Object.entries(isObject(event.payload) ? event.payload : {}).filter(([key]) => {
    const meaning = meaningOfKey(key);
    return meaning === undefined || !said.has(meaning);
  });
  const members = Object.entries(own).filter(([key]) => meaningOfKey(key) !== "file");
  return { ...event, payload: { ...Object.fromEntries([...around, ...members]), file } };
}

function pathIn(holder: JsonObject): unknown {
  return Object.entries(holder).find(([key, value]) => meaningOfKey(key) === "file" && typeof value === "string")?.[1];
}
