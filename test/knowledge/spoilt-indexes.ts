import * as fs from "node:fs";
import { contentHash } from "../../src/runtime/typescript/content-hash.js";

export const FILE = "coordination/knowledge.jsonl";
export const INDEX = `.fleet/index/${contentHash(FILE)}`;

export function lineOf(n: number, subject = `s${n}`): string {
  const said = { subject, predicate: "is", object: n, agent: "a", time: "2026-01-01T00:00:00.000Z" };
  return `${JSON.stringify({ format: 1, op: "assert", id: `f${n}`, ...said })}\n`;
}

export const linesOf = (count: number) => Array.from({ length: count }, (_, n) => lineOf(n)).join("");

function edit(path: string, change: (text: string) => string | Buffer): void {
  fs.writeFileSync(path, change(fs.readFileSync(path, "utf8")));
  // A clock that ticks coarsely could leave the time as it was.
  fs.utimesSync(path, 1, 1);
}

/** What can befall `linesOf(100)` and its saved index. Each leaves some fact about `s7`. */
export const SPOILS: Record<string, (file: string, index: string) => void> = {
  "the index is deleted": (_file, index) => fs.rmSync(index),
  "the index is torn": (_file, index) => edit(index, (text) => text.slice(0, 200)),
  "the index has other offsets": (_file, index) => edit(index, (text) => text.replace(/\t \w/g, "\t 0")),
  "the index is of another format": (_file, index) => edit(index, () => "knowledge-index 2 0 0\n"),
  "the index cannot be read or written": (_file, index) => (fs.rmSync(index), fs.mkdirSync(index)),
  "the file has grown": (file) => fs.appendFileSync(file, `{"torn\n${lineOf(100, "s7").trim()}`),
  "the file is edited to the same length": (file) => edit(file, (text) => text.replace('"s8"', '"s7"')),
  "the file is cut": (file) => edit(file, () => linesOf(8)),
  "the file gets a BOM and CRLF": (file) => edit(file, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`),
  "the file is saved as UTF-16": (file) => edit(file, (text) => Buffer.from(`\uFEFF${text}`, "utf16le")),
  "the file is replaced by a longer one": (file) => {
    fs.writeFileSync(`${file}.new`, linesOf(120).replace('"s8"', '"s7"'));
    fs.renameSync(`${file}.new`, file);
  },
};
