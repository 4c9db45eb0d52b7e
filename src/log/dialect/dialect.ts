import { cutText } from "../../base/cut-text.js";
import { MAX_NAME_LENGTH } from "../limits.js";
import { type FieldMapping, type Role, ROLES } from "../log-types.js";
import { type SignalRule, signalOf, signalRuleOf } from "../meaning.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { type JsonObject, valueAt } from "../records/parse-json.js";
import { mayHoldTime, OWN_FIELDS, rankKey, rankNestedKey } from "./field-names.js";
import { parseTime, type Time } from "./parse-time.js";
import { joinTime, type SplitTime } from "./split-time.js";
import { memoized } from "../../base/memoized.js";
import type { Wrapping } from "./wrapping.js";

/** All that decides how a file's records are read. Plain data, so it can go to a thread or into a cache key. */
export interface DialectRules {
  mapping: FieldMapping;
  /** Fields with unlikely names, taken because the log has no better. */
  lastResorts: Partial<Record<Role, string>>;
  /** Fields with likely names that this log uses for something else, such as somebody other than the writer. */
  ignored: string[];
  splitTime?: SplitTime;
  /** The fast paths read a line as it is written, so such a log is left to the plain parser. */
  wrapping?: Wrapping;
}

/** What is known of a key from its path alone. */
export interface Field {
  path: string;
  /** Its rank for each role, in the order of `ROLES`. 0: it never has that role. */
  ranks: number[];
  signal: SignalRule | undefined;
  /** Gives the fields under it, if any of them can matter. */
  child: ((key: string) => Field) | undefined;
}

/** The rank of a field that is the time only if its value is a date. */
export const RANK_BY_VALUE = 1;
const RANK_LAST_RESORT = 2;
const RANK_MAPPED = 10_000;
const MAX_KNOWN_FIELDS = 50_000;

export interface RoleValues {
  time: Time | undefined;
  /** The field that won each role, and its value, in the order of `ROLES`. */
  fields: (Field | undefined)[];
  values: unknown[];
  signals: number;
}

/** Decides record by record, so that one file can hold several dialects. */
export class Dialect {
  private topLevel = memoized((key) => this.describe([key]));
  private described = 0;

  constructor(readonly rules: DialectRules = { mapping: {}, lastResorts: {}, ignored: [] }) {}

  readonly field = (key: string): Field => this.topLevel(key);

  /** For each role, the best-ranked field present. A name that is empty or null still wins, and means "none". */
  rolesOf(record: JsonObject): RoleValues {
    const found: RoleValues = { time: undefined, fields: [], values: [], signals: 0 };
    visit(record, this.field, found);
    const split = this.rules.splitTime;
    if (split && found.fields[0]?.path === split.path) {
      found.time = joinTime(found.values[0], valueAt(record, split.rest)) ?? found.time;
    }
    return found;
  }

  private describe(keys: string[]): Field {
    // Keys can be as many as events, so what is known of them is dropped now and then.
    if (++this.described % MAX_KNOWN_FIELDS === 0) this.topLevel = memoized((key) => this.describe([key]));
    const path = keys.join(".");
    const [first = "", second] = keys;
    const { mapping, lastResorts } = this.rules;
    const chosenBelow = ROLES.some((role) => (mapping[role] ?? lastResorts[role])?.startsWith(`${path}.`));
    const hasChildren = chosenBelow || (keys.length === 1 && !/^\d+$/.test(first));
    const detectable = keys.length <= 2 && path.length <= MAX_NAME_LENGTH;
    const detected = !detectable ? undefined : second === undefined ? rankKey(first) : rankNestedKey(first, second);
    const ranks = ROLES.map((role) => {
      const mapped = mapping[role];
      // Our accessors may write to the same log as the agents that the mapping describes.
      if (mapped !== undefined) return mapped === "" ? 0 : path === mapped ? RANK_MAPPED : ownRank(role, path);
      if (this.rules.ignored.includes(path)) return 0;
      if (detected?.role === role) return detected.rank;
      if (lastResorts[role] === path) return RANK_LAST_RESORT;
      return role === "time" && detectable && !detected && keys.length === 1 && mayHoldTime(first) ? RANK_BY_VALUE : 0;
    });
    return {
      path,
      ranks,
      signal: !detectable ? undefined : second === undefined ? signalRuleOf(first) : signalRuleOf(second, first),
      child: hasChildren ? memoized((key) => this.describe([...keys, key])) : undefined,
    };
  }
}

function ownRank(role: Role, path: string): number {
  return path === OWN_FIELDS[role] ? RANK_LAST_RESORT : 0;
}

function visit(object: JsonObject, fieldOf: (key: string) => Field, found: RoleValues): void {
  for (const key of Object.keys(object)) {
    const field = fieldOf(key);
    const value = object[key];
    if (isObject(value)) {
      if (field.child) visit(value, field.child, found);
      continue;
    }
    if (field.signal) found.signals |= signalOf(field.signal, value);
    for (let role = 0; role < ROLES.length; role++) {
      if (field.ranks[role]! <= (found.fields[role]?.ranks[role] ?? 0)) continue;
      if (role === 0) {
        const time = timeOf(field, value);
        if (!time) continue;
        found.time = time;
      } else if (typeof value === "boolean" || Array.isArray(value)) continue;
      found.fields[role] = field;
      found.values[role] = value;
    }
  }
}

export function timeOf(field: Field, value: unknown): Time | undefined {
  const isDate = field.ranks[0] !== RANK_BY_VALUE || (typeof value === "string" && /^\d{4}-\d\d-\d\d[T ]/.test(value));
  return isDate ? parseTime(value) : undefined;
}

/** An agent, run or type as text. */
export function nameOf(value: unknown): string | undefined {
  const name = typeof value === "number" ? String(value) : value;
  if (typeof name !== "string" || name === "") return undefined;
  return name.length > MAX_NAME_LENGTH ? cutText(name, MAX_NAME_LENGTH - 1) : name;
}
