// Fields whose names promise a role that a log's first records show they do not have.
import { ROLES } from "../log-types.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import type { JsonObject } from "../records/parse-json.js";
import { type Dialect, nameOf, type RoleValues } from "./dialect.js";
import { OWN_FIELDS, rankKey } from "./field-names.js";
import { wordsOf } from "./words.js";

export interface Reading extends RoleValues {
  record: JsonObject;
}

const TIME = ROLES.indexOf("time");
const AGENT = ROLES.indexOf("agent");
const RUN = ROLES.indexOf("run");
const TYPE = ROLES.indexOf("type");
const SAYS_NOTHING = /^(\d+|(span_?kind[._])\w+|internal|client|server|producer|consumer|event|log|record|entry)$/i;

/** `readings` are by `dialect`, which goes by names alone. */
export function misleadingFields(readings: Reading[], dialect: Dialect): string[] {
  const paths = [
    ...bystanders(readings, dialect, "agent"),
    ...bystanders(readings, dialect, "run"),
    ...winnersThatAlways(readings, TYPE, isNoType),
    ...winnersThatAlways(readings, RUN, isSystemThread),
    ...winnersThatAlways(readings, RUN, isStackTrace),
    ...winnersThatAlways(readings, AGENT, isSoftware),
  ];
  return [...new Set(paths)].sort();
}

/** A field that names something else beside the agent or run does so too in a record that has none. */
function bystanders(readings: Reading[], dialect: Dialect, role: "agent" | "run"): string[] {
  const index = ROLES.indexOf(role);
  const losses = new Map<string, Reading[]>();
  for (const reading of readings) {
    const name = nameOf(reading.values[index]);
    if (name === undefined) continue;
    const winner = reading.fields[index]!.path;
    for (const [path, value] of candidates(reading.record, dialect.field, index)) {
      const isRival = path !== winner && (nameOf(value) ?? name) !== name;
      if (isRival) losses.set(path, [...(losses.get(path) ?? []), reading]);
    }
  }
  return [...losses].flatMap(([path, lost]) => {
    const won = readings.filter(({ fields }) => fields[index]?.path === path);
    // Records that keep their time elsewhere are another dialect, in which the field may well have the role.
    const clocks = new Set(lost.map(({ fields }) => fields[TIME]?.path));
    if (won.some(({ fields }) => fields[TIME] && !clocks.has(fields[TIME].path))) return [];
    const isInPayload = role === "agent" && lost.some(({ fields }) => isUnderAnother(path, fields[index]!.path));
    return isInPayload || (won.length > 0 && lost.length >= won.length) ? [path] : [];
  });
}

function candidates(object: JsonObject, fieldOf: Dialect["field"], role: number): [path: string, value: unknown][] {
  return Object.keys(object).flatMap((key): [string, unknown][] => {
    const { path, ranks, child } = fieldOf(key);
    const value = object[key];
    if (isObject(value)) return child ? candidates(value, child, role) : [];
    return ranks[role]! > 0 ? [[path, value]] : [];
  });
}

function isUnderAnother(path: string, winner: string): boolean {
  return path.includes(".") && path.split(".")[0] !== winner.split(".")[0];
}

function winnersThatAlways(readings: Reading[], role: number, holds: (reading: Reading) => boolean): string[] {
  const winners = readings.filter(({ fields }) => fields[role]);
  const cleared = new Set(winners.filter((reading) => !holds(reading)).map(({ fields }) => fields[role]!.path));
  return winners.map(({ fields }) => fields[role]!.path).filter((path) => !cleared.has(path));
}

/** A logger's or a header's `name`, or a span's `kind` and the like where another field says more. */
function isNoType({ record, fields, values, time }: Reading): boolean {
  const { path } = fields[TYPE]!;
  const keys = Object.keys(record);
  const has = (pattern: RegExp): boolean => keys.some((key) => pattern.test(key));
  if (path === "name") {
    return (has(/^level(name)?$/) && has(/^(msg|message)$/)) || (!time && has(/^(version|format|schema)/i));
  }
  if (path === OWN_FIELDS.type || !SAYS_NOTHING.test(nameOf(values[TYPE]) ?? "")) return false;
  return keys.some((key) => key !== path && rankKey(key)?.role === "type" && typeof record[key] === "string");
}

function isSystemThread({ fields, values }: Reading): boolean {
  return typeof values[RUN] === "number" && values[RUN] > 1000 && wordsOf(fields[RUN]!.path).includes("thread");
}

function isStackTrace({ fields, values }: Reading): boolean {
  return /trace$/i.test(fields[RUN]!.path) && /\s/.test(nameOf(values[RUN]) ?? "");
}

/** A version under `node`, or a browser under `agent`. */
function isSoftware({ values }: Reading): boolean {
  return /^(v\d+\.\d+\.\d+$|Mozilla\/)/.test(nameOf(values[AGENT]) ?? "");
}
