// The index on disk: its entries, track after track; a header in JSON; and the header's length.
import { closeSync, fstatSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createDraft, openEntry, orNothing, trimCache } from "../../../log/cache-entries.js";
import { LogFile } from "../../../log/records/log-file.js";
import type { SegmentMarks } from "../segments.js";
import { type Entry, ENTRY_NUMBERS, unpackEntry } from "./entry.js";

const ENTRY_BYTES = ENTRY_NUMBERS * Float64Array.BYTES_PER_ELEMENT;
const PAGE_ENTRIES = 64;
const KEPT_PAGES = 1024;
const COPIED_ENTRIES = 16_384;
const LENGTH_BYTES = 4;

export interface SavedTrack {
  key: string;
  first: number;
  count: number;
  isRewound: boolean;
}

export interface IndexHeader {
  marks: SegmentMarks;
  /** The place up to which the log is indexed. */
  reached: number;
  names: string[];
  tracks: SavedTrack[];
}

/** A saved index, of which only the pages that a search touches are read. */
export class IndexFile implements Disposable {
  private readonly pages = new Map<number, Float64Array>();

  private constructor(
    private readonly file: LogFile,
    readonly header: IndexHeader,
  ) {}

  /** Undefined if it is absent or not whole. */
  static open(path: string): IndexFile | undefined {
    const descriptor = openEntry(path);
    if (descriptor === undefined) return undefined;
    const file = new LogFile(descriptor, fstatSync(descriptor).size);
    const header = orNothing(() => headerOf(file));
    if (header) return new IndexFile(file, header);
    file[Symbol.dispose]();
    return undefined;
  }

  /** Undefined if the cache cannot be written. */
  static save(path: string, header: IndexHeader, entries: Iterable<Float64Array>): IndexFile | undefined {
    const draft = createDraft(path);
    if (!draft) return undefined;
    try {
      for (const numbers of entries) writeFileSync(draft.descriptor, numbers);
      const text = Buffer.from(JSON.stringify(header));
      const length = Buffer.alloc(LENGTH_BYTES);
      length.writeUInt32LE(text.length);
      writeFileSync(draft.descriptor, Buffer.concat([text, length]));
      renameSync(draft.path, path);
      trimCache(path);
      return new IndexFile(new LogFile(draft.descriptor, fstatSync(draft.descriptor).size), header);
    } catch {
      closeSync(draft.descriptor);
      orNothing(() => rmSync(draft.path));
      return undefined;
    }
  }

  entry(index: number): Entry {
    const number = Math.floor(index / PAGE_ENTRIES);
    let page = this.pages.get(number);
    if (!page) {
      if (this.pages.size >= KEPT_PAGES) this.pages.clear();
      page = this.read(number * PAGE_ENTRIES, PAGE_ENTRIES);
      this.pages.set(number, page);
    }
    return unpackEntry(page, index % PAGE_ENTRIES);
  }

  *packed(first: number, count: number): Generator<Float64Array> {
    for (let done = 0; done < count; done += COPIED_ENTRIES) {
      yield this.read(first + done, Math.min(COPIED_ENTRIES, count - done));
    }
  }

  [Symbol.dispose](): void {
    this.file[Symbol.dispose]();
  }

  private read(first: number, count: number): Float64Array {
    const numbers = new Float64Array(count * ENTRY_NUMBERS);
    this.file.readInto(Buffer.from(numbers.buffer), first * ENTRY_BYTES);
    return numbers;
  }
}

function headerOf(file: LogFile): IndexHeader | undefined {
  const length = file.read(file.size - LENGTH_BYTES, LENGTH_BYTES).readUInt32LE();
  const start = file.size - LENGTH_BYTES - length;
  const header = JSON.parse(file.read(start, length).toString()) as IndexHeader;
  return header.tracks.reduce((sum, { count }) => sum + count, 0) * ENTRY_BYTES === start ? header : undefined;
}
