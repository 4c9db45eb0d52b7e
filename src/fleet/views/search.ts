// The search box of the board and the knowledge graph.
import { tokensOf } from "../../log/query/parse-query.js";

/** An item's texts under each field that a search can name. */
export type SearchFields<Item> = Record<string, (item: Item) => readonly (string | null)[]>;

export interface SearchTerm {
  field?: string;
  text: string;
  /** A quoted value of a field must be the whole of it, in its letter case. */
  isExact: boolean;
  negated: boolean;
}

/** Nothing is a mistake: what names no field, as in `https://…`, is text to look for. */
export function searchTerms(search: string, fields: readonly string[]): SearchTerm[] {
  return tokensOf(search).flatMap(({ text: token }) => {
    const negated = /^-[^\d]/.test(token);
    const body = token.slice(negated ? 1 : 0);
    const field = fields.find((name) => body.toLowerCase().startsWith(`${name}:`));
    const value = body.slice(field === undefined ? 0 : field.length + 1);
    const quoted = parseQuoted(value);
    const text = quoted ?? value.replace(/^"/, "");
    const isExact = field !== undefined && quoted !== undefined;
    return text === "" && !isExact ? [] : [{ field, text, isExact, negated }];
  });
}

/** The term that finds just this value. */
export function exactTerm(field: string, value: string): string {
  return `${field}:${JSON.stringify(value)}`;
}

/** All terms must hold. One with no field is looked for in `anywhere`. */
export function searchMatcher<Item>(
  search: string,
  fields: SearchFields<Item>,
  anywhere: (item: Item) => readonly (string | null)[],
): (item: Item) => boolean {
  const tests = searchTerms(search, Object.keys(fields)).map(({ field, text, isExact, negated }) => {
    const textsOf = field === undefined ? anywhere : fields[field]!;
    const lower = text.toLowerCase();
    const fits = (value: string | null): boolean => (isExact ? value === text : !!value?.toLowerCase().includes(lower));
    return (item: Item) => textsOf(item).some(fits) !== negated;
  });
  return (item) => tests.every((holds) => holds(item));
}

function parseQuoted(value: string): string | undefined {
  if (!/^".*"$/s.test(value)) return undefined;
  try {
    return JSON.parse(value) as string;
  } catch {
    return value.slice(1, -1);
  }
}
