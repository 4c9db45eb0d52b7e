export type Encoding = "utf-8" | "gzip" | "utf-16le" | "utf-16be";

const SIGNATURES: [start: string, kind: string][] = [
  ["SQLite format 3", "an SQLite database"],
  ["PK\x03\x04", "a zip archive"],
  ["PAR1", "a Parquet file"],
  ["\x28\xb5\x2f\xfd", "compressed with zstd"],
  ["\xfd7zXZ", "compressed with xz"],
  ["BZh91AY", "compressed with bzip2"],
  ["\x89PNG", "a PNG image"],
  ["%PDF-", "a PDF document"],
  ["\xff\xfe\0\0", "UTF-32 text"],
  ["\0\0\xfe\xff", "UTF-32 text"],
];

export function encodingOf(head: Buffer): Encoding {
  const start = head.toString("latin1", 0, 4);
  if (start.startsWith("\x1f\x8b")) return "gzip";
  if (/^(\xff\xfe(?!\0\0)|[^\0]\0[^\0]\0)/.test(start)) return "utf-16le";
  if (/^(\xfe\xff|\0[^\0]\0[^\0])/.test(start)) return "utf-16be";
  return "utf-8";
}

/** What the file is, if it is not text. Runs of zero bytes prove nothing: a crash or a truncation leaves them in logs. */
export function binaryKind(head: Buffer): string | undefined {
  const text = head.toString("latin1");
  const known = SIGNATURES.find(([start]) => text.startsWith(start));
  if (known) return known[1];
  if (/^\{\s*"\w+"\s*:/m.test(text)) return undefined;
  const controls = head.filter((byte) => (byte > 0 && byte < 9) || (byte > 13 && byte < 27)).length;
  return controls > head.length / 50 ? "a binary file" : undefined;
}

export function isJsonArray(head: Buffer): boolean {
  return /^\s*\[\s*[{\]]/.test(head.toString("utf8"));
}
