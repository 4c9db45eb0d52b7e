// An entry is the blocks' buffers, then a footer of JSON, then the footer's length.
import { closeSync, fstatSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { packagePath } from "../../base/package-path.js";
import { cacheEntry, createDraft, openEntry, orNothing, trimCache } from "../cache-entries.js";
import type { DialectRules } from "../dialect/dialect.js";
import { changeSince, type FileMark } from "../file-change.js";
import type { FieldMapping } from "../log-types.js";
import { LogFile, type OpenedLog } from "../records/log-file.js";
import type { BlockData, BlockHeader, StoredBlock } from "./block.js";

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
  const descriptor = openEntry(entryFor(path, mapping));
  if (descriptor === undefined) return undefined;
  const entry = new LogFile(descriptor, fstatSync(descriptor).size);
  const footer = orNothing(() => readFooter(entry));
  if (!footer || !["none", "appended"].includes(changeSince(footer.mark, log))) return void entry[Symbol.dispose]();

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

function readFooter(entry: LogFile): Footer | undefined {
  const length = entry.read(entry.size - 4, 4).readUInt32LE();
  const start = entry.size - 4 - length;
  if (start < 0) return undefined;
  const footer = JSON.parse(entry.read(start, length).toString()) as Footer;
  return footer.blocks.reduce((sum, block) => sum + block.bytes, 0) === start ? footer : undefined;
}

export function saveBlocks(path: string, mark: FileMark, rules: DialectRules, blocks: readonly BlockData[]): void {
  const entry = entryFor(path, rules.mapping);
  const draft = createDraft(entry);
  if (!draft) return;
  orNothing(() => {
    const footer: Footer = { mark, rules, blocks: [] };
    for (const { header, buffer } of blocks) {
      writeFileSync(draft.descriptor, new Uint8Array(buffer));
      footer.blocks.push({ header, bytes: buffer.byteLength });
    }
    const text = Buffer.from(JSON.stringify(footer));
    const length = Buffer.alloc(4);
    length.writeUInt32LE(text.length);
    writeFileSync(draft.descriptor, Buffer.concat([text, length]));
    renameSync(draft.path, entry);
  });
  closeSync(draft.descriptor);
  orNothing(() => rmSync(draft.path, { force: true }));
  trimCache(entry);
}
