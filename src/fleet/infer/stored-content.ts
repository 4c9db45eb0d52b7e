import { isUtf8 } from "node:buffer";
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../base/decode-text.js";
import { parseJsonTree, valueOf } from "../../base/json-tree.js";
import { messageOf } from "../../base/refusal.js";
import { worked } from "../../runtime/typescript/file-calls.js";
import { firstFault } from "../../runtime/typescript/json-scanner.js";
import { MAX_DEPTH, MAX_JSON_BYTES } from "../../runtime/typescript/limits.js";
import { requireLineFeeds } from "../../runtime/typescript/record-lines.js";
import { isUtf16, placeOf, textBeforeFault } from "../../runtime/typescript/text-encoding.js";
import { isSpoilt } from "../coordination/line-problems.js";

/** Of a file that is too large to read whole, this much is read. */
export const SAMPLE_BYTES = 2_000_000;
const SNIFFED_BYTES = 8192;

export type Kind = "json" | "lines" | "text" | "binary";

export interface Content {
  /** One value, or each record of a file of lines. There is none for bytes. */
  values: { value: unknown; line: number }[];
  /** The text that a JSON value was read from. */
  text?: string;
  /** The first line that is skipped because an edit has spoilt it. */
  spoiltLine?: number;
  size: number;
  /** Only the start of the file was read. */
  sampled: boolean;
  /** Why the accessors would refuse the file. `values` then holds what could be made out. */
  fault?: { line: number; reason: string };
}

/** What a file holds, going by its name and else by its first bytes. It need not exist. */
export function kindOf(root: string, file: string): Kind {
  if (/\.json$/i.test(file)) return "json";
  if (/\.(jsonl|ndjson)$/i.test(file)) return "lines";
  if (/\.(png|jpe?g|gif|webp|pdf|zip|gz|mp[34]|wav|bin|db|sqlite3?|parquet|pkl|npy)$/i.test(file)) return "binary";
  try {
    const { bytes, size } = startOf(join(root, file), () => SNIFFED_BYTES);
    // A cut can fall inside a character, which takes up to four bytes.
    const cuts = size > bytes.length ? [0, 1, 2, 3] : [0];
    const isText = !bytes.includes(0) && cuts.some((cut) => isUtf8(bytes.subarray(0, bytes.length - cut)));
    return isText || isUtf16(bytes) ? "text" : "binary";
  } catch {
    return "text";
  }
}

/** A file of more than `maxBytes` is sampled. */
export function readContent(root: string, file: string, kind: Kind, maxBytes: number = MAX_JSON_BYTES): Content {
  if (kind === "binary") return { values: [], size: 0, sampled: false };
  try {
    const { bytes, size } = startOf(join(root, file), (whole) =>
      whole > maxBytes ? Math.min(maxBytes, SAMPLE_BYTES) : whole,
    );
    const sampled = bytes.length < size;
    const text = decodeText(bytes);
    const content = { ...contentOf(text, kind, sampled), size, sampled };
    if (sampled || kind === "lines" || isUtf16(bytes) || isUtf8(bytes)) return content;
    return {
      ...content,
      fault: { line: placeOf(text, textBeforeFault(bytes).length).line, reason: "This is not UTF-8" },
    };
  } catch (error) {
    return { values: [], size: 0, sampled: false, fault: { line: 1, reason: messageOf(error) } };
  }
}

/** The values in a text, which is only the start of its file if `cut`. */
function contentOf(text: string, kind: Kind, cut: boolean): Pick<Content, "values" | "text" | "spoiltLine" | "fault"> {
  if (kind === "lines") {
    const records = recordsIn(cut ? text.slice(0, text.lastIndexOf("\n") + 1) : text);
    const firstLine = Buffer.from(text.split("\n", 1)[0]!);
    const hasLineFeeds = worked(() => requireLineFeeds({ path: "" }, firstLine));
    return hasLineFeeds
      ? records
      : { values: records.values, fault: { line: 1, reason: "Its lines end with CR alone" } };
  }
  if (kind !== "json") return { values: [{ value: text, line: 1 }] };

  const fault = cut ? undefined : firstFault(text, MAX_DEPTH + 1);
  if (!cut && !fault) return { values: [{ value: JSON.parse(text), line: 1 }], text };
  const { root } = parseJsonTree(text.slice(0, SAMPLE_BYTES), true);
  return {
    values: root?.children ? [{ value: valueOf(root), line: 1 }] : [],
    fault: fault && { line: placeOf(text, fault.offset).line, reason: fault.reason },
  };
}

/** Like the accessors, this skips a line that does not parse: a killed writer leaves one. */
function recordsIn(text: string): Pick<Content, "values" | "spoiltLine"> {
  let spoiltLine: number | undefined;
  const values = text.split("\n").flatMap((record, index) => {
    if (record.trim() === "") return [];
    try {
      return { value: JSON.parse(record) as unknown, line: index + 1 };
    } catch {
      if (isSpoilt(record)) spoiltLine ??= index + 1;
      return [];
    }
  });
  return { values, spoiltLine };
}

function startOf(path: string, lengthFor: (size: number) => number): { bytes: Buffer; size: number } {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    const { size } = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(Math.min(size, lengthFor(size)));
    return { bytes: buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, 0)), size };
  } finally {
    closeSync(descriptor);
  }
}
