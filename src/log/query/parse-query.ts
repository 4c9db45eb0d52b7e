import { closest, distance } from "fastest-levenshtein";
import { parseTime } from "../dialect/parse-time.js";
import type { NameRole, QueryError } from "../log-types.js";

/** Quoted, it is taken literally. Otherwise `*` stands for anything. */
export interface Pattern {
  text: string;
  quoted: boolean;
}

export type Comparison = ">" | ">=" | "<" | "<=";
export const ROW_CLASSES = ["failure", "unreadable", "oversized", "event"] as const;
export type RowClass = (typeof ROW_CLASSES)[number];

export type Condition =
  | { kind: "name"; role: NameRole; patterns: Pattern[] }
  | { kind: "time"; side: "after" | "before"; ms: number }
  | { kind: "is"; classes: RowClass[] }
  | { kind: "equals"; field: string; patterns: Pattern[] }
  | { kind: "compare"; field: string; comparison: Comparison; bound: string }
  | { kind: "text"; text: string };

/** A term stands from `start` up to `end` in the query's text. */
export type Term = Condition & { negated: boolean; start: number; end: number };

const QUERY_FIELDS = ["agent", "run", "type", "after", "before", "is", "payload"] as const;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const TOKEN = new RegExp(String.raw`(?:${QUOTED}|".*|[^\s"])+`, "gs");
const HEAD = new RegExp(String.raw`^(payload\.${QUOTED}|[\p{L}_][^\s:<>=!"]*)(:?[<>]=?|!=|[:=])`, "iu");
const VALUE = new RegExp(String.raw`(${QUOTED}|[^,"]*)(,|$)`, "y");

class Mistake extends Error {
  constructor(
    message: string,
    readonly start: number,
    readonly end: number,
  ) {
    super(message);
  }
}

/** The terms that could be read, and a mistake for each that could not. */
export function parseQuery(query: string): { terms: Term[]; errors: QueryError[] } {
  const terms: Term[] = [];
  const errors: QueryError[] = [];
  for (const { text, start, end } of tokensOf(query)) {
    const minus = text.length > 1 && text.startsWith("-") ? 1 : 0;
    try {
      const body = text.slice(minus);
      const negated = (minus === 1) !== (HEAD.exec(body)?.[2] === "!=");
      terms.push({ ...parseCondition(body, start + minus), negated, start, end });
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      errors.push({ message: error.message, start: error.start, end: error.end });
    }
  }
  return { terms, errors };
}

export function tokensOf(query: string): { text: string; start: number; end: number }[] {
  return [...query.matchAll(TOKEN)].map(({ 0: text, index }) => ({ text, start: index, end: index + text.length }));
}

function parseCondition(text: string, start: number): Condition {
  const end = start + text.length;
  const unclosed = text.replace(new RegExp(QUOTED, "g"), (quoted) => " ".repeat(quoted.length)).indexOf('"');
  if (unclosed >= 0) throw new Mistake('This quote is never closed. Add a " after the text.', start + unclosed, end);
  if (text === "OR" || text === "AND" || text === "NOT") {
    const advice = "Terms are all required; list choices as type:a,b and exclude with -type:a.";
    throw new Mistake(`${text} is not an operator. ${advice} To search for the word, quote it.`, start, end);
  }
  const [head, name = "", operator = ""] = HEAD.exec(text) ?? [];
  if (head === undefined) return { kind: "text", text: new RegExp(`^${QUOTED}$`).test(text) ? unquote(text) : text };

  const field = parseField(name, start);
  const rest = text.slice(head.length);
  const restStart = start + head.length;
  if (rest === "") throw new Mistake(`${head} needs a value after it.`, start, end);
  if (/[<>]/.test(operator)) {
    if (!field.startsWith("payload")) {
      throw new Mistake(`Only payload fields can be compared. Write ${field}:VALUE.`, start + name.length, restStart);
    }
    const bound = unquote(rest);
    if (!isNumeric(bound) && !parseTime(bound)) {
      throw new Mistake(`${operator} needs a number or a time, and ${rest} is neither.`, restStart, end);
    }
    return { kind: "compare", field, comparison: operator.replace(":", "") as Comparison, bound };
  }
  if (field === "after" || field === "before") {
    const time = parseTime(unquote(rest).replace(/T\d\d(?=Z?$)/i, "$&:00"));
    if (time) return { kind: "time", side: field, ms: time.ms };
    throw new Mistake(`${rest} is not a time. Write it as 2026-03-01 or 2026-03-01T03:00Z.`, restStart, end);
  }
  const patterns = parsePatterns(rest, restStart);
  if (field === "agent" || field === "run" || field === "type") return { kind: "name", role: field, patterns };
  if (field !== "is") return { kind: "equals", field, patterns };
  const classes = patterns.map((pattern) => ROW_CLASSES.find((name) => name === pattern.text.toLowerCase()));
  if (classes.every((name) => name !== undefined)) return { kind: "is", classes };
  throw new Mistake(`is: takes ${ROW_CLASSES.join(", ")}.`, restStart, end);
}

function parseField(name: string, start: number): string {
  const lower = name.toLowerCase();
  if (QUERY_FIELDS.some((field) => field === lower)) return lower;
  const end = start + name.length;
  if (lower.startsWith("payload.")) {
    if (name.endsWith(".")) throw new Mistake(`${name} needs a key after the dot.`, start, end);
    return `payload.${unquote(name.slice("payload.".length))}`;
  }
  const near = closest(lower, QUERY_FIELDS);
  const likely = distance(lower, near) <= 2 ? near : QUERY_FIELDS.find((field) => lower.split("_").includes(field));
  const advice = likely ? `Did you mean ${likely}?` : `For a key of the record, write payload.${name}.`;
  throw new Mistake(`There is no field ${name}. ${advice} To search for this text, quote it.`, start, end);
}

function parsePatterns(list: string, start: number): Pattern[] {
  const patterns: Pattern[] = [];
  for (let at = 0; ; at = VALUE.lastIndex) {
    VALUE.lastIndex = at;
    const [, value, comma] = VALUE.exec(list) ?? [];
    if (value === undefined)
      throw new Mistake("Quote the whole value, or none of it.", start + at, start + list.length);
    if (value === "")
      throw new Mistake("A value is missing beside this comma.", start + Math.max(0, at - 1), start + (at || 1));
    patterns.push({ text: unquote(value), quoted: value.startsWith('"') });
    if (!comma) return patterns;
  }
}

/** `\n` and `\t` are no escapes, so that a Windows path such as `"C:\temp\notes.md"` means itself. */
function unquote(text: string): string {
  if (!text.startsWith('"')) return text;
  return text.slice(1, -1).replace(/\\(?:["\\]|u[\da-fA-F]{4})/g, (escape) => JSON.parse(`"${escape}"`) as string);
}

export function isNumeric(text: string): boolean {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text);
}
