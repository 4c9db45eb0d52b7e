import { isUtf8 } from "node:buffer";
import { CorruptStateError, type Place } from "./errors.js";

const BOM = "\uFEFF";

/** Reads UTF-8, and UTF-16 with a byte order mark as PowerShell saves it. The mark is not part of the text. */
export function decodeText(bytes: Buffer, file: string): string {
  if (!isUtf16(bytes) && !isUtf8(bytes)) {
    const before = textBeforeFault(bytes);
    throw new CorruptStateError(file, placeOf(before, before.length), "This is not UTF-8");
  }
  const text = isUtf16(bytes) ? decodeUtf16(bytes, file) : bytes.toString();
  return text.startsWith(BOM) ? text.slice(1) : text;
}

/** A text that itself begins with a byte order mark gets a second, so that it reads back whole. */
export function encodeText(text: string): Buffer {
  return Buffer.from(text.startsWith(BOM) ? BOM + text : text);
}

export function isUtf16(bytes: Buffer): boolean {
  return (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff);
}

/** For bytes that are not UTF-8. A fault is decoded as U+FFFD, but the text may hold that character in its own right. */
export function textBeforeFault(bytes: Buffer): string {
  const repaired = Buffer.from(bytes.toString());
  let at = 0;
  while (bytes[at] === repaired[at]) at++;
  // That byte is inside the fault's U+FFFD, and any beginning of that decodes as one character.
  const text = repaired.toString("utf8", 0, at + 1);
  return text.slice(text.startsWith(BOM) ? 1 : 0, -1);
}

function decodeUtf16(bytes: Buffer, file: string): string {
  if (bytes.length % 2 === 1) throw new CorruptStateError(file, placeOf("", 0), "This UTF-16 text is cut short");
  return (bytes[0] === 0xff ? bytes : Buffer.from(bytes).swap16()).toString("utf16le");
}

/** Columns count code points. */
export function placeOf(text: string, offset: number): Place {
  let [line, lineStart] = [1, 0];
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) {
    line++;
    lineStart = at + 1;
  }
  return { line, column: text.slice(lineStart, offset).replace(/[\uDC00-\uDFFF]/g, "").length + 1 };
}
