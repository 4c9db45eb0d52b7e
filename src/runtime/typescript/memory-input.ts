import { StateValidationError } from "./errors.js";
import { isObject } from "./json-value.js";
import { limitText } from "./limits.js";
import { MAX_MEMORY_BYTES, MAX_RECALL_LIMIT, MAX_TAG_LENGTH, MAX_TAGS } from "./memory-types.js";
import type { Problem } from "./problem.js";

const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[Tt ]((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?)([Zz]|[+-]\d\d:[0-5]\d)?)?$/;

/** Says what is wrong with a value, if anything is. */
type Check = (value: unknown) => string | undefined;

const must =
  (fits: (value: unknown) => boolean, message: string): Check =>
  (value) =>
    fits(value) ? undefined : message;

const isName = (value: unknown): boolean => typeof value === "string" && value !== "";
const isTag = (value: unknown): boolean =>
  isName(value) && [...(value as string).slice(0, 999)].length <= MAX_TAG_LENGTH;
const isBetween = (value: unknown, least: number, most: number): boolean =>
  typeof value === "number" && value >= least && value <= most;

const text: Check = (value) => {
  const limit = `${limitText(MAX_MEMORY_BYTES)} (${MAX_MEMORY_BYTES} bytes of UTF-8)`;
  if (typeof value !== "string") return "must be a string";
  const bytes = Buffer.byteLength(value);
  if (bytes > MAX_MEMORY_BYTES) return `has ${bytes} bytes, and the limit is ${limit}`;
  if (/\p{Cs}/u.test(value)) return "has half of a surrogate pair, which UTF-8 cannot hold";
  return value.trim() === "" ? `must not be empty: it takes from 1 character to the limit of ${limit}` : undefined;
};
const name = must(isName, "must be a string that is not empty");
const tags = must(
  (value) => Array.isArray(value) && value.length <= MAX_TAGS && Array.from(value).every(isTag),
  `must be a list of at most ${MAX_TAGS} strings, each of 1 to ${MAX_TAG_LENGTH} characters`,
);
const time = must((value) => !Number.isNaN(timeOf(value)), "must be a time in ISO 8601, such as 2026-03-01T03:00Z");

const REMEMBER: Record<string, Check> = {
  tags,
  importance: must((value) => isBetween(value, 0, 1), "must be a number from 0 to 1"),
  supersedes: must((value) => [value].flat().every(isName), "must be a memory's id, or a list of ids"),
};
const FILTER: Record<string, Check> = { agent: name, run: name, tags, after: time, before: time };
const RECALL: Record<string, Check> = {
  ...FILTER,
  limit: must(
    (value) => Number.isInteger(value) && isBetween(value, 1, MAX_RECALL_LIMIT),
    `must be a whole number from 1 to ${MAX_RECALL_LIMIT}`,
  ),
  maxTokens: must(
    (value) => Number.isInteger(value) && isBetween(value, 0, Infinity),
    "must be a whole number, 0 or more",
  ),
};

/** Epoch milliseconds, or NaN. A time with no zone is UTC, so that it means the same on every machine. */
export function timeOf(value: unknown): number {
  if (value instanceof Date) return value.getTime();
  const [, day, clock = "00:00", zone = "Z"] = (typeof value === "string" && ISO_TIME.exec(value)) || [];
  // Date.parse takes February 30 for a day in March.
  const isDay = new Date(`${day}T00:00Z`).getUTCDate() === Number(day?.slice(-2));
  return isDay ? Date.parse(`${day}T${clock}${zone.toUpperCase()}`) : NaN;
}

export function requireMemory(collection: string, given: unknown, options: unknown): void {
  refuse(`a memory of ${collection}`, [...problemsOf("text", given, text), ...optionProblems(options, REMEMBER)]);
}

export function requireRecall(collection: string, query: unknown, options: unknown): void {
  refuse(`a recall from ${collection}`, [...problemsOf("query", query, text), ...optionProblems(options, RECALL)]);
}

export function requireFilter(collection: string, filter: unknown): void {
  refuse(`a list of ${collection}`, optionProblems(filter, FILTER));
}

export function requireId(collection: string, id: unknown): void {
  refuse(`a memory of ${collection}`, problemsOf("id", id, name));
}

/** A misspelt filter would otherwise let through what it was meant to keep out. */
function optionProblems(options: unknown, checks: Record<string, Check>): Problem[] {
  if (!isObject(options)) return [{ path: ["options"], message: "must be an object" }];
  const unknown: Check = () => `is not an option. There are ${Object.keys(checks).join(", ")}`;
  return Object.entries(options).flatMap(([key, value]) =>
    value === undefined ? [] : problemsOf(key, value, Object.hasOwn(checks, key) ? checks[key]! : unknown),
  );
}

function problemsOf(key: string, value: unknown, check: Check): Problem[] {
  const message = check(value);
  return message === undefined ? [] : [{ path: [key], message }];
}

function refuse(subject: string, problems: Problem[]): void {
  if (problems.length > 0) throw new StateValidationError(subject, problems);
}
