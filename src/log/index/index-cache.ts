import { readFileSync } from "node:fs";
import { packagePath } from "../../base/package-path.js";
import { cacheEntry } from "../cache-entries.js";
import type { DialectRules } from "../dialect/dialect.js";
import { changeSince, type FileMark } from "../file-change.js";
import { openIndexEntry, saveIndexEntry } from "../index-entry.js";
import type { FieldMapping } from "../log-types.js";
import type { OpenedLog } from "../records/log-file.js";
import type { Block, BlockHeader, StoredBlock } from "./block.js";

const FORMAT = 4;

interface Footer {
  mark: FileMark;
  rules: DialectRules;
  blocks: { header: BlockHeader; bytes: number }[];
}

/** Another release may read the same records differently, so each has its own entries. */
function entryFor(path: string, mapping: FieldMapping): string {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
  return cacheEntry([FORMAT, version, path, mapping], "index");
}

/** Its blocks can be read until it is disposed, even if the entry is replaced or deleted meanwhile. */
export interface CachedIndex extends Disposable {
  /** Those that the blocks were built by. */
  rules: DialectRules;
  blocks: StoredBlock[];
}

/** Nothing unless the entry is whole, and the log has at most been appended to since. */
export function openCachedIndex(path: string, log: OpenedLog, mapping: FieldMapping): CachedIndex | undefined {
  const opened = openIndexEntry(entryFor(path, mapping), dataBytes);
  if (!opened) return undefined;
  const { file: entry, footer } = opened;
  if (!["none", "appended"].includes(changeSince(footer.mark, log))) return void entry[Symbol.dispose]();

  let end = 0;
  const blocks = footer.blocks.map(({ header, bytes }): StoredBlock => {
    const offset = end;
    end += bytes;
    const read = (start: number, length: number): ArrayBuffer => {
      const buffer = new ArrayBuffer(length);
      entry.readInto(Buffer.from(buffer), offset + start);
      return buffer;
    };
    return { header, bytes, read };
  });
  return { rules: footer.rules, blocks, [Symbol.dispose]: () => entry[Symbol.dispose]() };
}

export function saveBlocks(path: string, mark: FileMark, rules: DialectRules, blocks: readonly Block[]): void {
  const footer: Footer = { mark, rules, blocks: blocks.map(({ header, bytes }) => ({ header, bytes })) };
  saveIndexEntry(entryFor(path, rules.mapping), buffersOf(blocks), footer)?.file[Symbol.dispose]();
}

/** One at a time, since a block may have to be read from the old entry. */
function* buffersOf(blocks: readonly Block[]): Generator<Uint8Array> {
  for (const { buffer } of blocks) yield new Uint8Array(buffer);
}

function dataBytes({ blocks }: Footer): number {
  return blocks.reduce((sum, { bytes }) => sum + bytes, 0);
}
