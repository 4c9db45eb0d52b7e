/**
 * Walks a JSON text that is known to parse, one level at a time. Nothing is built for what is not looked at, depth
 * costs no stack, and each value keeps its place and its spelling.
 */
import { cutText } from "../../base/cut-text.js";
import { endOfString } from "../../log/records/parse-json.js";

export interface Span {
  start: number;
  end: number;
}

export interface Member extends Span {
  key: string | number;
  /** The key as it is written, or the first character of an array's item. */
  label: Span;
}

export type ValueKind = "object" | "array" | "string" | "number" | "boolean" | "null";

const KINDS: Record<string, ValueKind> = {
  "{": "object",
  "[": "array",
  '"': "string",
  t: "boolean",
  f: "boolean",
  n: "null",
};
/** The members of one object or array past this many are not walked. */
export const MAX_MEMBERS = 1_000_000;
const SIGNIFICANT = /[^\s,:]/g;
const STRUCTURAL = /["[\]{}]/g;
const AFTER_WORD = /[\s,\]}]/g;

export function rootSpan(text: string): Span {
  return { start: next(SIGNIFICANT, text, 0), end: text.trimEnd().length };
}

export function kindOf(text: string, { start }: Span): ValueKind {
  return KINDS[text.charAt(start)] ?? "number";
}

export function isContainer(kind: ValueKind): boolean {
  return kind === "object" || kind === "array";
}

/** In the order written. Of two equal keys the last wins, as in `JSON.parse`. */
export function membersOf(text: string, container: Span): Member[] {
  const kind = kindOf(text, container);
  if (!isContainer(kind)) return [];
  const members: Member[] = [];
  for (let at = next(SIGNIFICANT, text, container.start + 1); at < container.end - 1 && members.length < MAX_MEMBERS;) {
    const label = { start: at, end: kind === "object" ? endOfString(text, at) : at };
    const key = kind === "object" ? (JSON.parse(text.slice(label.start, label.end)) as string) : members.length;
    const start = next(SIGNIFICANT, text, label.end);
    const end = valueEnd(text, start);
    members.push({ key, label, start, end });
    at = next(SIGNIFICANT, text, end);
  }
  return kind === "object" ? [...new Map(members.map((member) => [member.key, member])).values()] : members;
}

/** A value on one line, cut to about `length` characters. Numbers are as written, and strings lose needless escapes. */
export function previewOf(text: string, { start, end }: Span, length: number): string {
  let preview = "";
  let at = start;
  while (at < end && preview.length <= length) {
    const character = text.charAt(at);
    if (character === '"') {
      const close = endOfString(text, at);
      preview += stringPreview(text.slice(at, close), length);
      at = close;
    } else {
      if (!/\s/.test(character)) preview += character === "," || character === ":" ? `${character} ` : character;
      at++;
    }
  }
  return cutText(preview, length);
}

function stringPreview(literal: string, length: number): string {
  return JSON.stringify((JSON.parse(literal) as string).slice(0, length + 1));
}

function valueEnd(text: string, start: number): number {
  if (text[start] === '"') return endOfString(text, start);
  if (text[start] !== "{" && text[start] !== "[") return next(AFTER_WORD, text, start);
  let depth = 0;
  let at = start;
  do {
    at = next(STRUCTURAL, text, at);
    if (text[at] === '"') {
      at = endOfString(text, at);
    } else {
      depth += text[at] === "{" || text[at] === "[" ? 1 : -1;
      at++;
    }
  } while (depth > 0);
  return at;
}

/** The offset of the next character that `pattern` matches, or the end. */
function next(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex - 1 : text.length;
}
