import { isObject, keysOf, sameJson } from "./json-value.js";
import type { Part } from "./knowledge-graph.js";
import type { Operation } from "./knowledge-slot.js";
import { countLines, lineEnd, NEWLINE, type RecordFile, recordIn } from "./record-lines.js";

/** Past this many, one pass over every line costs less than a search for each. */
const MAX_SEARCHED_SUBJECTS = 8;
/** JSON has one spelling of each string but for these escapes, so a line that has them is always looked at. */
const FREE_ESCAPES = ["\\u", "\\/"];
const NUMERIC_OBJECT = /"object"\s*:\s*(-?\d[\d.eE+-]*)/g;

/**
 * The operations of every slot in which a fact has some part, found by searching the file's bytes, which costs far
 * less than folding it.
 */
export function operationsFor(file: RecordFile, content: Buffer, part: Part, wanted: unknown): Operation[] {
  const escaped = content.includes("\\") ? FREE_ESCAPES.flatMap((escape) => linesWith(content, escape)) : [];
  const linesNaming = (texts: readonly unknown[]) => {
    const starts = texts.flatMap((text) => linesWith(content, JSON.stringify(text)));
    return [...new Set([...starts, ...escaped])].sort((a, b) => a - b);
  };
  const lineAt = (start: number) => content.subarray(start, lineEnd(content, start));
  const operationsAt = (starts: number[], fits: (record: Record<string, unknown>) => boolean) =>
    starts.flatMap((start) => {
      if (!fits(glance(lineAt(start)))) return [];
      return (recordIn(file, lineAt(start), () => countLines(content.subarray(0, start)) + 1) as Operation) ?? [];
    });

  const hasPart = (record: Record<string, unknown>) => sameJson(record[part], wanted);
  if (part === "subject" || part === "predicate") return operationsAt(linesNaming([wanted]), hasPart);

  const every = () => linesWith(content, '"');
  const subjects = new Set<unknown>();
  const mark = markOf(wanted);
  const marked = mark === undefined ? every : () => linesNaming([mark]);
  for (const start of typeof wanted === "number" ? [...escaped, ...linesWithNumber(content, wanted)] : marked()) {
    const record = glance(lineAt(start));
    if (hasPart(record)) subjects.add(record["subject"] ?? "");
  }
  const starts = subjects.size > MAX_SEARCHED_SUBJECTS ? every() : linesNaming([...subjects]);
  return operationsAt(starts, (record) => subjects.has(record["subject"]));
}

/** Something in a value that has one spelling. Numbers have many. */
function markOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(markOf).find((mark) => mark !== undefined);
  if (isObject(value)) return keysOf(value)[0];
  return typeof value === "number" ? undefined : value;
}

function linesWithNumber(content: Buffer, wanted: number): number[] {
  const starts: number[] = [];
  for (const { 1: digits, index } of content.toString("latin1").matchAll(NUMERIC_OBJECT)) {
    if (Number(digits) === wanted) starts.push(content.lastIndexOf(NEWLINE, index) + 1);
  }
  return starts;
}

/** Where each line that holds a text begins. */
function linesWith(content: Buffer, text: string): number[] {
  const needle = Buffer.from(text);
  const starts: number[] = [];
  for (let at = content.indexOf(needle); at >= 0; at = content.indexOf(needle, lineEnd(content, at))) {
    starts.push(content.lastIndexOf(NEWLINE, at) + 1);
  }
  return starts;
}

/** A line's members, unchecked. */
function glance(line: Buffer): Record<string, unknown> {
  try {
    const record: unknown = JSON.parse(line.toString().replace(/^\uFEFF/, ""));
    return isObject(record) ? record : {};
  } catch {
    return {};
  }
}
