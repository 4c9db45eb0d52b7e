// Bytes that a row must hold to match a term, so that most rows need not be parsed or even decoded.
import type { FileBlock } from "../index/log-set.js";
import type { Rows } from "../index/read-rows.js";
import type { Kernel } from "../kernel/kernel.js";
import { MAX_NEEDLE_BYTES, NEEDLE, WINDOW } from "../kernel/memory-layout.js";
import { type FieldCondition, fieldMatcher } from "../query/match-entry.js";
import type { Condition } from "../query/parse-query.js";

export interface Anchors {
  /** A row that matches holds one of these, in any letter case. */
  needles: Buffer[];
  /** A row that holds one matches. */
  suffice: boolean;
}

const WINDOW_BYTES = 256 << 10;
/** The characters that no common JSON writer escapes. */
const NEVER_ESCAPED = /[\w !#$%()*,.:;?@[\]^{|}~-]+/g;
const WORD = /[a-z_][\w-]{2,}/gi;

export function anchorsOf(condition: Condition): Anchors | undefined {
  if (condition.kind === "text") return textAnchors(condition.text.toLowerCase());
  if (condition.kind !== "equals" && condition.kind !== "compare") return undefined;
  const words = condition.kind === "equals" ? condition.patterns.map(({ text }) => longest(text, WORD)) : [""];
  // A number can be written in several ways, and `1e-07` has what looks like a word.
  if (words.every((word) => word && !/^e-?\d|^inf/i.test(word))) return anchors(words, false);
  const key =
    longest(condition.field.slice("payload.".length), WORD) ||
    longest(condition.field.slice("payload.".length), /[a-z]+/gi);
  return key ? anchors([key], false) : undefined;
}

/** Rules out a row in which the field's last key only ever holds numbers that do not fit, which is far quicker than parsing. */
export function numberSieve(condition: FieldCondition): (row: string) => boolean {
  const key = /\.([a-z_][\w-]*)$/i.exec(condition.field)?.[1];
  // A list has a length, though no key says so.
  if (key === undefined || key === "length") return () => true;
  const fits = fieldMatcher(condition);
  // In a record that is wrapped in a string, the quote is escaped.
  const member = new RegExp(String.raw`${key}\\?"\s*:\s*(-?\d{1,15}(?:\.\d+)?(?=[\s,}]))?`, "g");
  return (row) => {
    member.lastIndex = 0;
    for (let found = member.exec(row); found; found = member.exec(row)) {
      if (found[1] === undefined || fits(Number(found[1]))) return true;
    }
    return row.includes("\\u");
  };
}

function textAnchors(text: string): Anchors | undefined {
  // The lower case of İ is i and a combining dot, and a row that has İ holds neither.
  const plain = longest(text.replaceAll("i\u0307", "\u0307"), NEVER_ESCAPED);
  const [foreign] = /\P{ASCII}/u.exec(text) ?? [];
  if (plain.length >= 3 || foreign === undefined) return plain ? anchors([plain], plain === text) : undefined;
  const cases = [...new Set([foreign, foreign.toUpperCase()])];
  // Bytes that are not UTF-8 read as U+FFFD, and letters such as ß have no one upper case.
  if (foreign === "\ufffd" || foreign === "\u0307" || cases.some((letter) => letter.length !== foreign.length))
    return undefined;
  const escapes = cases.map((letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return anchors([...cases, ...escapes], false);
}

function longest(text: string, pattern: RegExp): string {
  return (text.match(pattern) ?? [])
    .reduce((best, run) => (run.length > best.length ? run : best), "")
    .slice(0, MAX_NEEDLE_BYTES);
}

function anchors(texts: string[], suffice: boolean): Anchors {
  return {
    needles: texts.map((text) => Buffer.from(text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()))),
    suffice,
  };
}

/** Gives 1 for each row of the block, from the first of `rows` to the last, that holds a needle. */
export function markRows(kernel: Kernel, { file, block }: FileBlock, rows: Rows, needles: Buffer[]): Uint8Array {
  const marks = new Uint8Array(block.header.count);
  const end = block.offsetOf(rows.at(-1)! + 1);
  let firstRow = rows[0]!;
  for (let base = block.offsetOf(firstRow); file.log && base < end; base += WINDOW_BYTES) {
    const space = kernel.bytes.subarray(WINDOW, WINDOW + Math.min(WINDOW_BYTES + MAX_NEEDLE_BYTES, end - base));
    const { length } = file.log.file.readInto(space, base);
    const shift = base - WINDOW;
    while (block.offsetOf(firstRow + 1) <= base) firstRow++;

    for (const needle of needles) {
      needle.copy(kernel.bytes, NEEDLE);
      const until = WINDOW + Math.min(WINDOW_BYTES, length - needle.length + 1);
      let row = firstRow;
      for (let at = kernel.find(WINDOW, until, needle.length - 1); at !== 0;) {
        while (block.offsetOf(row + 1) <= at + shift) row++;
        marks[row] = 1;
        at = kernel.find(Math.min(until, block.offsetOf(row + 1) - shift), until, needle.length - 1);
      }
    }
  }
  return marks;
}
