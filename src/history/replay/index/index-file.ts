// The index on disk: its entries, track after track.
import { openIndexEntry, saveIndexEntry } from "../../../log/index-entry.js";
import type { LogFile } from "../../../log/records/log-file.js";
import type { SegmentMarks } from "../segments.js";
import { type Entry, ENTRY_NUMBERS, unpackEntry } from "./entry.js";

const ENTRY_BYTES = ENTRY_NUMBERS * Float64Array.BYTES_PER_ELEMENT;
const PAGE_ENTRIES = 64;
const KEPT_PAGES = 1024;
const COPIED_ENTRIES = 16_384;

export interface SavedTrack {
  key: string;
  first: number;
  count: number;
  isRewound: boolean;
}

export interface IndexFooter {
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
    readonly footer: IndexFooter,
  ) {}

  /** Undefined if it is absent or not whole. */
  static open(path: string): IndexFile | undefined {
    const opened = openIndexEntry(path, dataBytes);
    return opened && new IndexFile(opened.file, opened.footer);
  }

  /** Undefined if the cache cannot be written. */
  static save(path: string, footer: IndexFooter, entries: Iterable<Float64Array>): IndexFile | undefined {
    const saved = saveIndexEntry(path, entries, footer);
    return saved && new IndexFile(saved.file, footer);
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

function dataBytes({ tracks }: IndexFooter): number {
  return tracks.reduce((sum, { count }) => sum + count, 0) * ENTRY_BYTES;
}
