import { isObject } from "../../runtime/typescript/json-value.js";

export type JsonObject = Record<string, unknown>;

const NEEDS_CARE = /[:,[]\s*-?(?:\d{16}|NaN|Infinity)/;
const TOKEN_START = /"|-?\d[\d.eE+-]*|NaN|Infinity/g;

/**
 * Parses text that is known to be well formed. Integers beyond 2^53 and `NaN` become strings, so that they stay as
 * written, and `Infinity` becomes the number.
 */
export function parseJson(text: string): unknown {
  const isContainer = text.startsWith("{") || text.startsWith("[");
  return JSON.parse(isContainer && !NEEDS_CARE.test(text) ? text : withStandardTokens(text));
}

function withStandardTokens(text: string): string {
  let result = "";
  let copied = 0;
  TOKEN_START.lastIndex = 0;
  for (let match = TOKEN_START.exec(text); match; match = TOKEN_START.exec(text)) {
    const [token] = match;
    if (token === '"') {
      TOKEN_START.lastIndex = endOfString(text, match.index);
    } else if (token === "Infinity" || token === "NaN" || isUnsafeInteger(token)) {
      result += text.slice(copied, match.index) + (token === "Infinity" ? "1e999" : `"${token}"`);
      copied = TOKEN_START.lastIndex;
    }
  }
  return result + text.slice(copied);
}

function isUnsafeInteger(token: string): boolean {
  return token.length > 15 && /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
}

/** Just past the string that opens at `start`. A regular expression would overflow its stack on a long one. */
export function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

/** The value at a dotted path. A key may itself hold dots, as OpenTelemetry's do. */
export function valueAt(value: unknown, path: string): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  if (Object.hasOwn(value, path)) return (value as JsonObject)[path];
  for (let dot = path.indexOf("."); dot >= 0; dot = path.indexOf(".", dot + 1)) {
    const key = path.slice(0, dot);
    const found = Object.hasOwn(value, key) ? valueAt((value as JsonObject)[key], path.slice(dot + 1)) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

/** A value as a person reads it: a string without its quotes, anything else as JSON. */
export function textOf(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : `${value as string}`;
}

/** Every value that is not an object with keys, by dotted path. */
export function* leavesOf(value: unknown, path = "", depth = Infinity): Generator<[path: string, value: unknown]> {
  const entries = isObject(value) && depth > 0 ? Object.entries(value) : [];
  if (entries.length === 0 && path) yield [path, value];
  for (const [key, child] of entries) yield* leavesOf(child, path ? `${path}.${key}` : key, depth - 1);
}
