import { textOf } from "./segment-files.js";

const BLOB = /"blob"\s?:\s?"([0-9a-f]{64})"/g;
const FILE = /"file"\s?:\s?"((?:[^"\\\n]|\\.){1,4096})"/g;
/** A name may begin in one chunk and end in the next. */
const OVERLAP_BYTES = 16 * 1024;

/** A log or a segment, from an offset on. */
export interface KeptPart {
  path: string;
  offset: number;
}

/** The text is searched, not parsed, so that even a torn line keeps its blob. */
export async function blobsNotNamedIn(parts: readonly KeptPart[], blobs: Iterable<string>): Promise<string[]> {
  const unnamed = new Set(blobs);
  await strikeOut(unnamed, parts, BLOB);
  return [...unnamed];
}

export async function filesNotNamedIn(parts: readonly KeptPart[], files: readonly string[]): Promise<string[]> {
  const spelling = (file: string): string => JSON.stringify(file).slice(1, -1);
  const unnamed = new Set(files.map(spelling));
  await strikeOut(unnamed, parts, FILE);
  return files.filter((file) => unnamed.has(spelling(file)));
}

export function blobsNamedIn(text: string): string[] {
  return Array.from(text.matchAll(BLOB), (match) => match[1]!);
}

async function strikeOut(names: Set<string>, parts: readonly KeptPart[], pattern: RegExp): Promise<void> {
  for (const { path, offset } of parts) {
    if (names.size === 0) return;
    let overlap: Buffer = Buffer.alloc(0);
    for await (const chunk of textOf(path, offset)) {
      const text = Buffer.concat([overlap, chunk]).toString();
      for (const match of text.matchAll(pattern)) names.delete(match[1]!);
      overlap = chunk.subarray(-OVERLAP_BYTES);
    }
  }
}
