// Logs whose records keep their fields out of reach. Such a record is read as if it had been written flat.
import { type Role, ROLES } from "../log-types.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { type JsonObject, parseJson } from "../records/parse-json.js";
import { scanObject } from "../records/scan-object.js";
import type { Dialect } from "./dialect.js";
import { PAYLOAD_KEYS, rankKey } from "./field-names.js";

export type Wrapping =
  /** The record is a string under this key, as Docker and log shippers keep a line. */
  | { kind: "text"; key: string }
  /** The type is the key of the payload, as Rust's serde writes an enum: in the record itself, or under this key. */
  | { kind: "variant"; key?: string };

const TEXT_KEYS = ["log", "message", "msg", "MESSAGE", "textPayload"];
const VARIANT_NAME = /^[A-Z][a-z]\w*$/;

/** Only records in which `byName` finds no type can be wrapped. */
export function wrappingOf(sample: readonly JsonObject[], byName: Dialect): Wrapping | undefined {
  const lacks = (role: Role) => (record: JsonObject) => !byName.rolesOf(record).fields[ROLES.indexOf(role)];
  const untyped = sample.filter(lacks("type"));
  // What an agent said may be JSON too.
  const anonymous = untyped.filter(lacks("agent"));
  // A program also prints banners, and an enum has variants that hold nothing.
  const isUsual = (found: unknown[]): boolean => found.length > 0 && found.length * 3 >= sample.length;
  const textKey = TEXT_KEYS.find((key) => isUsual(anonymous.filter((record) => recordIn(record[key]))));
  if (textKey !== undefined) return { kind: "text", key: textKey };

  const keys = [...new Set(untyped.flatMap((record) => Object.keys(record)))];
  for (const key of [undefined, ...keys.filter((each) => PAYLOAD_KEYS.has(each) || rankKey(each)?.role === "type")]) {
    const tags = untyped.flatMap((record) => tagIn(key === undefined ? record : record[key]) ?? []);
    // One tag throughout is an ordinary field.
    if (isUsual(tags) && new Set(tags).size > 1) return { kind: "variant", key };
  }
  return undefined;
}

/** A record that is not wrapped in that way stays as it is. */
export function unwrapped(record: JsonObject, wrapping: Wrapping | undefined): JsonObject {
  if (!wrapping) return record;
  if (wrapping.kind === "text") {
    const inner = recordIn(record[wrapping.key]);
    return inner ? { ...without(record, wrapping.key), ...inner } : record;
  }
  const holder = wrapping.key === undefined ? record : record[wrapping.key];
  const tag = tagIn(holder);
  if (tag === undefined) return record;
  return { type: tag, payload: (holder as JsonObject)[tag], ...without(record, wrapping.key ?? tag) };
}

function recordIn(value: unknown): JsonObject | undefined {
  if (typeof value !== "string" || !value.startsWith("{")) return undefined;
  const text = value.trimEnd();
  const bytes = Buffer.from(text);
  const { outcome, end } = scanObject(bytes, 0);
  return outcome === "whole" && end === bytes.length ? (parseJson(text) as JsonObject) : undefined;
}

/** The only key that holds an object. Beside other keys, it must be spelt as a variant is. */
function tagIn(holder: unknown): string | undefined {
  if (!isObject(holder)) return undefined;
  const keys = Object.keys(holder);
  const [tag, another] = keys.filter((key) => isObject(holder[key]));
  return tag !== undefined && another === undefined && (keys.length === 1 || VARIANT_NAME.test(tag)) ? tag : undefined;
}

function without(record: JsonObject, key: string): JsonObject {
  const { [key]: _left, ...rest } = record;
  return rest;
}
