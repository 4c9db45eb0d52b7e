// What a query means. The index takes short cuts, and must give what this gives.
import { fieldValue, type LogEntry } from "../dialect/log-event.js";
import { parseTime } from "../dialect/parse-time.js";
import { textOf } from "../records/parse-json.js";
import { type Comparison, type Condition, isNumeric, type Pattern, type Term } from "./parse-query.js";

export type EntryTest = (entry: LogEntry) => boolean;
export type FieldCondition = Extract<Condition, { kind: "equals" | "compare" }>;

export function entryMatcher(terms: readonly Term[]): EntryTest {
  const tests = terms.map((term) => ({ holds: conditionMatcher(term), negated: term.negated }));
  return (entry) => tests.every(({ holds, negated }) => holds(entry) !== negated);
}

export function conditionMatcher(condition: Condition): EntryTest {
  switch (condition.kind) {
    case "name": {
      const fits = patternMatcher(condition.patterns);
      return (entry) => fits((entry.kind === "event" ? entry[condition.role] : undefined) ?? "");
    }
    case "time":
      return (entry) => {
        const time = (entry.kind === "event" ? entry.time : undefined) ?? NaN;
        return condition.side === "after" ? time >= condition.ms : time < condition.ms;
      };
    case "is":
      return (entry) =>
        condition.classes.some((name) => {
          if (name === "failure") return entry.kind === "event" && entry.failure;
          return name === "unreadable" ? entry.kind !== "event" : entry.kind === name;
        });
    case "text": {
      const isIn = textMatcher(condition.text);
      return (entry) => isIn(entry.text);
    }
    case "equals":
    case "compare": {
      const fits = fieldMatcher(condition);
      return (entry) => {
        const value = entry.kind === "event" ? fieldValue(entry, condition.field) : undefined;
        return value !== undefined && (fits(value) || (Array.isArray(value) && value.some(fits)));
      };
    }
  }
}

/** Tests one value of the field. */
export function fieldMatcher(condition: FieldCondition): (value: unknown) => boolean {
  return condition.kind === "equals" ? valueMatcher(condition.patterns) : boundMatcher(condition);
}

/** In any letter case. The empty name, which is no name, fits only `""`. */
export function patternMatcher(patterns: readonly Pattern[]): (name: string) => boolean {
  const globs = patterns.map(({ text, quoted }) => (quoted ? [text.toLowerCase()] : text.toLowerCase().split("*")));
  return (name) => {
    const lower = name.toLowerCase();
    return globs.some((parts) => (parts.length === 1 ? lower === parts[0] : name !== "" && fitsGlob(lower, parts)));
  };
}

/** Taking each middle part at its first place is enough, and unlike a regular expression it never backtracks. */
function fitsGlob(text: string, parts: string[]): boolean {
  const [first, last] = [parts[0]!, parts.at(-1)!];
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let at = first.length;
  for (const part of parts.slice(1, -1)) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return at <= text.length - last.length;
}

/** Finds text as it stands in the record, or as it reads once escapes such as `\u00e9` are undone. */
export function textMatcher(text: string): (row: string) => boolean {
  const wanted = text.toLowerCase();
  return (row) =>
    row.toLowerCase().includes(wanted) || (row.includes("\\") && unescaped(row).toLowerCase().includes(wanted));
}

function unescaped(json: string): string {
  return json.replace(/\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g, (escape) => JSON.parse(`"${escape}"`) as string);
}

function valueMatcher(patterns: readonly Pattern[]): (value: unknown) => boolean {
  const fits = patternMatcher(patterns);
  const numbers = patterns.filter(({ text }) => isNumeric(text)).map(({ text }) => Number(text));
  const takesAny = patterns.some(({ text, quoted }) => text === "*" && !quoted);
  return (value) => takesAny || (typeof value === "number" && numbers.includes(value)) || fits(textOf(value));
}

function boundMatcher({ comparison, bound }: { comparison: Comparison; bound: string }): (value: unknown) => boolean {
  const read = isNumeric(bound) ? numberOf : (value: unknown) => parseTime(value)?.ms ?? NaN;
  const limit = read(bound);
  return (value) => {
    const amount = read(value);
    if (comparison === ">") return amount > limit;
    if (comparison === "<") return amount < limit;
    return comparison === ">=" ? amount >= limit : amount <= limit;
  };
}

function numberOf(value: unknown): number | bigint {
  if (typeof value === "number") return value;
  if (typeof value !== "string" || value.length > 400 || !isNumeric(value)) return NaN;
  return /^-?\d{16,}$/.test(value) ? BigInt(value) : Number(value);
}
