import { crc32 } from "node:zlib";
import { CorruptStateError } from "./errors.js";
import { isObject } from "./json-value.js";
import { isJson, lineEnd, NEWLINE, requireLineFeeds, RETURN } from "./record-lines.js";
import type { Store } from "./store.js";
import { isUtf16 } from "./text-encoding.js";

const SEAL_BYTES = 64;
const MAX_SUM = 0xffff_ffff;

/** How far a file of lines has been read. It is plain data, so another process can go on from it. */
export interface Cursor {
  offset: number;
  /** The bytes just before the offset, in hex. They tell a file that has grown from one that was rewritten. */
  seal: string;
  /** The CRC-32 of all the bytes before the offset. */
  sum: number;
}

export const START: Cursor = { offset: 0, seal: "", sum: 0 };

/** A cursor that was saved as JSON. Undefined if it is damaged. */
export function cursorIn(saved: unknown): Cursor | undefined {
  const { offset, seal, sum } = isObject(saved) ? saved : {};
  if (!isCount(offset) || !isCount(sum) || sum > MAX_SUM || typeof seal !== "string") return undefined;
  return seal.length === 2 * Math.min(offset, SEAL_BYTES) ? { offset, seal, sum } : undefined;
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export interface NewLines {
  lines: { offset: number; bytes: Buffer }[];
  cursor: Cursor;
}

/** The lines after a cursor. Undefined if the file is no longer the one that the cursor was in. */
export function linesAfter(store: Store, path: string, cursor: Cursor): NewLines | undefined {
  const sealed = cursor.seal.length / 2;
  const base = cursor.offset - sealed;
  const content = store.readPart(path, base) ?? Buffer.alloc(0);
  if (content.toString("hex", 0, sealed) !== cursor.seal) return undefined;
  // A record that lacked only its newline was taken as whole. If another was glued to it, both are void.
  const around = [content[sealed - 1] ?? NEWLINE, content[sealed] ?? NEWLINE];
  if (!around.includes(NEWLINE) && !around.includes(RETURN)) return undefined;
  if (base === 0 && isUtf16(content)) {
    throw new CorruptStateError(path, { line: 1, column: 1 }, "It is UTF-16, and can be appended to only as UTF-8");
  }
  if (base === 0) requireLineFeeds({ path }, content);

  const lines: NewLines["lines"] = [];
  let start = sealed;
  while (start < content.length) {
    const end = lineEnd(content, start);
    const bytes = content.subarray(start, end);
    if (end === content.length && !isJson(bytes)) break;
    lines.push({ offset: base + start, bytes });
    start = Math.min(end + 1, content.length);
  }
  const seal = content.toString("hex", Math.max(0, start - SEAL_BYTES), start);
  const sum = start > sealed ? crc32(content.subarray(sealed, start), cursor.sum) : cursor.sum;
  return { lines, cursor: { offset: base + start, seal, sum } };
}

/** It reads all that comes before the cursor, and so finds an edit that kept the length, which the seal misses. */
export function isUnedited(store: Store, path: string, { offset, sum }: Cursor): boolean {
  return offset === 0 || crc32(store.readPart(path, 0, offset) ?? "") === sum;
}

/** A file's size and time, spelt alike in both languages. */
export function stampOf(store: Store, path: string): { size: number; stamp: string } {
  const { size = 0, modified = 0 } = store.readFrom(path, Infinity) ?? {};
  return { size, stamp: `${size} ${Math.floor(modified)}` };
}
