import { parseTimePrefix } from "../dialect/parse-time.js";
import type { RowKind } from "../log-types.js";
import * as ascii from "./ascii.js";
import { findGluedRecord, timeBefore } from "./glued-record.js";
import { endOfIndentedTail, isInnerObject, recordAfterTail } from "./record-tail.js";
import { scanObject } from "./scan-object.js";

export interface Split {
  kind: RowKind;
  end: number;
}

const RECORD_SEPARATOR = 0x1e;
export const MAX_PREFIX_BYTES = 200;

/** Steps over what may stand between records. A byte order mark can be anywhere once files have been joined. */
export function skipFiller(bytes: Buffer, from: number, inArray: boolean): number {
  for (let at = from; ; at++) {
    const byte = bytes[at];
    if (byte === ascii.OPEN_BRACE) return at;
    if (byte === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf) at += 2;
    else if (byte === ascii.OPEN_BRACKET || byte === ascii.CLOSE_BRACKET) {
      if (!inArray) return at;
    } else if (!ascii.isBlank(byte) && byte !== ascii.NEWLINE && byte !== ascii.COMMA && byte !== RECORD_SEPARATOR) {
      return at;
    }
  }
}

/**
 * Finds the end of the row that begins at `start`, or nothing if that depends on bytes yet to come. The answer never
 * depends on what came before, so reading can begin at any row. `lineEnd` gives the next line break, or -1.
 */
export function splitRow(
  bytes: Buffer,
  start: number,
  noMoreBytes: boolean,
  lineEnd: () => number,
  inArray: boolean,
): Split | undefined {
  const opening = openingBrace(bytes, start);
  const scan = opening === undefined ? undefined : scanObject(bytes, opening);
  if (scan?.outcome === "whole") {
    const isInner = opening === start && !inArray ? isInnerObject(bytes, start, scan.end, noMoreBytes) : false;
    if (isInner === undefined) return undefined;
    if (!isInner) return { kind: "event", end: scan.end };
    const end = bytes.indexOf(ascii.NEWLINE, scan.end);
    if (end < 0 && !noMoreBytes) return undefined;
    const tail = bytes.subarray(0, end < 0 ? bytes.length : end);
    return { kind: "unreadable", end: recordAfterTail(tail, scan.end) ?? tail.length };
  }
  if (scan?.end === bytes.length && !noMoreBytes) return undefined;
  if (opening === start && isPrettyPrinted(bytes, start + 1)) return { kind: "unreadable", end: start + 1 };

  const end = isPrettyPrinted(bytes, start) ? endOfPrettyStump(bytes, start) : lineEnd();
  if (end < 0 && !noMoreBytes) return undefined;
  const tailEnd = opening === undefined && end >= 0 ? endOfIndentedTail(bytes, start, end) : undefined;
  if (tailEnd !== undefined && tailEnd >= 0) return { kind: "unreadable", end: tailEnd };
  if (tailEnd !== undefined && !noMoreBytes) return undefined;
  const stretch = bytes.subarray(0, end < 0 ? bytes.length : end);
  if (scan?.outcome === "too-deep") return { kind: "oversized", end: stretch.length };
  const glued = findGluedRecord(stretch, start, opening);
  if (glued === undefined) return { kind: "unreadable", end: stretch.length };
  // Where a time stands before the stump, the glued record has one of the same length.
  const prefixed = glued - ((opening ?? start) - start);
  const hasSameLength = prefixed > start && prefixed < glued && openingBrace(stretch, prefixed) === glued;
  return { kind: "unreadable", end: hasSameLength ? prefixed : (timeBefore(stretch, start, glued) ?? glued) };
}

/** Whether the record's `{` stands alone on its line. */
export function isPrettyPrinted(bytes: Buffer, start: number): boolean {
  return bytes[start] === ascii.OPEN_BRACE && bytes[ascii.skipBlanks(bytes, start + 1)] === ascii.NEWLINE;
}

/** Where the row's object opens: at its start, or after a time such as logging libraries put first. */
function openingBrace(bytes: Buffer, start: number): number | undefined {
  if (bytes[start] === ascii.OPEN_BRACE) return start;
  const head = bytes.toString("latin1", start, start + MAX_PREFIX_BYTES);
  const prefix = /^[^{}"\n]*(?=\{\s*("|$))/.exec(head)?.[0];
  return prefix !== undefined && parseTimePrefix(prefix) ? start + prefix.length : undefined;
}

/**
 * A cut record of many lines runs up to the next record. That one's `{` either begins a line, further out than keys
 * are, or is glued to the cut, and then the key after it is at the outermost level.
 */
function endOfPrettyStump(bytes: Buffer, start: number): number {
  const keyIndent = indentOfNextLine(bytes, start);
  for (let brace = bytes.indexOf("{", start + 1); brace >= 0; brace = bytes.indexOf("{", brace + 1)) {
    let indent = 0;
    while (ascii.isBlank(bytes[brace - indent - 1])) indent++;
    const beginsLine = bytes[brace - indent - 1] === ascii.NEWLINE;
    if (beginsLine && (indent === 0 || indent < keyIndent)) return brace;
    if (!isPrettyPrinted(bytes, brace)) continue;
    const nextIndent = indentOfNextLine(bytes, brace);
    const isKey = bytes[bytes.indexOf(ascii.NEWLINE, brace) + 1 + nextIndent] === ascii.QUOTE;
    // A cut in the first key's indentation leaves that unknown, but then the brace is the first thing after it.
    const isFirst = beginsLine && bytes.indexOf(ascii.NEWLINE, start) === brace - indent - 1;
    if (isKey && (nextIndent === keyIndent || isFirst)) return brace;
  }
  return -1;
}

function indentOfNextLine(bytes: Buffer, at: number): number {
  const lineStart = bytes.indexOf(ascii.NEWLINE, at) + 1;
  return ascii.skipBlanks(bytes, lineStart) - lineStart;
}
