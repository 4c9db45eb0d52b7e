import { isUtf8 } from "node:buffer";
import { CorruptStateError, NewerFormatError } from "./errors.js";
import { worked } from "./file-calls.js";
import { firstFault, offsetOfPath } from "./json-scanner.js";
import { isObject } from "./json-value.js";
import { MAX_DEPTH } from "./limits.js";
import { misfitReason } from "./piece-format.js";
import type { PieceType } from "./piece-type.js";
import { decodeText, isUtf16, placeOf, textBeforeFault } from "./text-encoding.js";

export const NEWLINE = 0x0a;
export const RETURN = 0x0d;

/** The file of an append-only piece, and what its records must be. */
export interface RecordFile {
  path: string;
  type: Pick<PieceType, "spec" | "validate">;
  /** For records that have a `format`: the highest that this code knows. */
  format?: number;
  /** Takes the error of a record that does not fit, which is then skipped. Without it, the error is thrown. */
  onCorrupt?: ((error: CorruptStateError) => void) | undefined;
  /** Hears of each line that is skipped because it does not parse. */
  onUnparsed?: ((text: string, line: () => number) => void) | undefined;
}

/**
 * A file whose lines end with CR alone would pass for one torn line, and so for empty. `content` is from its start.
 * Gives false if it was reported to `onCorrupt`.
 */
export function requireLineFeeds(file: Pick<RecordFile, "path" | "onCorrupt">, content: Buffer): boolean {
  const first = content.subarray(0, lineEnd(content, 0));
  const at = first.indexOf(RETURN);
  if (at < 0 || !/[^\t\r ]/.test(first.toString("latin1", at)) || isJson(first)) return true;
  const error = new CorruptStateError(file.path, { line: 1, column: 1 }, "Its lines end with CR alone, not LF or CRLF");
  if (!file.onCorrupt) throw error;
  file.onCorrupt(error);
  return false;
}

export function isJson(line: Buffer): boolean {
  return worked(() => JSON.parse(line.toString().replace(/^\uFEFF/, "")));
}

/** The records of a whole file, however it was saved. */
export function recordsOf(file: RecordFile, saved: Buffer): unknown[] {
  const content = isUtf16(saved) ? Buffer.from(decodeText(saved, file.path)) : saved;
  requireLineFeeds(file, content);
  return recordsIn(file, content);
}

/** The records in some lines of a file. `linesBefore` is asked only for an error. */
export function recordsIn(file: RecordFile, content: Buffer, linesBefore: () => number = () => 0): unknown[] {
  const records: unknown[] = [];
  let before: number | undefined;
  for (let start = 0, line = 1; start < content.length; line++) {
    const end = lineEnd(content, start);
    const record = recordIn(file, content.subarray(start, end), () => (before ??= linesBefore()) + line);
    if (record !== undefined) records.push(record);
    start = end + 1;
  }
  return records;
}

/** Undefined for a line that does not parse: blank, torn by a killed writer, or still being written. */
export function recordIn(file: RecordFile, bytes: Buffer, line: () => number): unknown {
  const text = bytes.toString().replace(/^\uFEFF/, "");
  let record: unknown;
  try {
    record = JSON.parse(text);
  } catch {
    file.onUnparsed?.(text, line);
    return undefined;
  }
  const format = isObject(record) ? record["format"] : undefined;
  if (typeof format === "number" && format > (file.format ?? Infinity)) throw new NewerFormatError(file.path, format);

  const fault = faultIn(file, bytes, text, record);
  if (!fault) return record;
  const error = new CorruptStateError(
    file.path,
    { line: line(), column: placeOf(text, fault.offset).column },
    fault.reason,
  );
  if (!file.onCorrupt) throw error;
  file.onCorrupt(error);
  return undefined;
}

function faultIn({ type }: RecordFile, bytes: Buffer, text: string, record: unknown) {
  if (!isUtf8(bytes)) return { offset: textBeforeFault(bytes).length, reason: "This is not UTF-8" };
  const fault = firstFault(text, MAX_DEPTH);
  if (fault) return fault;
  const [problem] = type.validate(record);
  return problem && { offset: offsetOfPath(text, problem.path), reason: misfitReason(type.spec, problem) };
}

export function lineEnd(content: Buffer, from: number): number {
  const newline = content.indexOf(NEWLINE, from);
  return newline < 0 ? content.length : newline;
}

export function countLines(content: Buffer): number {
  let count = 0;
  for (let at = content.indexOf(NEWLINE); at >= 0; at = content.indexOf(NEWLINE, at + 1)) count++;
  return count;
}
