// Changes to a query's text, for controls that filter by a click. The rest of the text stays as it was typed.
import { parseQuery, type Pattern, type Term } from "./parse-query.js";

/** A text box drops a line break, and the others would garble it. */
const UNTYPABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/u;

/** A value as a query must spell it to mean just that value. */
export function quoteValue(value: string): string {
  return /^[^\s",*<>=\\]+$/.test(value) && !UNTYPABLE.test(value) ? value : quoted(value);
}

/** A field as a query must spell it. */
export function quoteField(field: string): string {
  return /[\s:<>=!"]|\.$/.test(field) || UNTYPABLE.test(field)
    ? `payload.${quoted(field.slice("payload.".length))}`
    : field;
}

/** The values that the query asks for, or excludes, in `agent`, `run`, `type` or a `payload.` field. */
export function valuesOf(query: string, field: string, negated = false): string[] {
  return listsOn(query, field, negated).flatMap((term) => term.patterns.map((pattern) => pattern.text));
}

/** Adds a value to those that the query asks for, or excludes, and takes it off the opposite list. */
export function withValue(query: string, field: string, value: string, negated = false): string {
  const rest = withoutValue(query, field, value);
  const [term] = listsOn(rest, field, negated);
  if (term) return `${rest.slice(0, term.end)},${quoteValue(value)}${rest.slice(term.end)}`;
  return `${rest} ${negated ? "-" : ""}${quoteField(field)}:${quoteValue(value)}`.trim();
}

/** Takes a value off both lists. */
export function withoutValue(query: string, field: string, value: string): string {
  const terms = [...listsOn(query, field, false), ...listsOn(query, field, true)];
  return rewrite(query, terms, (term) => {
    const kept = term.patterns.filter((pattern) => pattern.text !== value);
    return kept.length > 0 ? `${term.negated ? "-" : ""}${quoteField(field)}:${kept.map(spell).join(",")}` : "";
  });
}

/** Replaces the query's `after:` and `before:`. `null` leaves that side open. */
export function withTimeRange(query: string, after: number | null, before: number | null): string {
  const times = parseQuery(query).terms.filter((term) => term.kind === "time");
  const bound = (side: string, ms: number | null): string =>
    ms === null ? "" : `${side}:${new Date(ms).toISOString()}`;
  return [rewrite(query, times, () => ""), bound("after", after), bound("before", before)].filter(Boolean).join(" ");
}

function listsOn(query: string, field: string, negated: boolean): (Term & { patterns: Pattern[] })[] {
  return parseQuery(query)
    .terms.filter((term) => term.kind === "name" || term.kind === "equals")
    .filter((term) => term.negated === negated && (term.kind === "name" ? term.role : term.field) === field);
}

function rewrite<T extends Term>(query: string, terms: T[], replacement: (term: T) => string): string {
  let text = query;
  for (const term of terms.toSorted((a, b) => b.start - a.start)) {
    const [replaced, after] = [replacement(term), text.slice(term.end)];
    text = text.slice(0, term.start) + replaced + (replaced ? after : after.trimStart());
  }
  return text.trim();
}

function spell(pattern: Pattern): string {
  return pattern.quoted ? quoted(pattern.text) : pattern.text;
}

function quoted(text: string): string {
  const spelt = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.replace(/["\\]/g, "\\$&").replace(new RegExp(UNTYPABLE, "gu"), spelt)}"`;
}
