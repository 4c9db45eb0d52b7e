import {
  countLines,
  isJson,
  NEWLINE,
  type RecordFile,
  recordsIn,
  recordsOf,
  requireLineFeeds,
} from "./record-lines.js";
import type { Store, Stretch } from "./store.js";
import { isUtf16 } from "./text-encoding.js";

/** This much of what was read last is read again, to tell a file that has grown from one that was rewritten. */
const OVERLAP_BYTES = 256;
const LINE_ENDS = /^[\t\r ]*(\n|$)/;

export interface NewRecords<T> {
  /** The file was cut, replaced, edited or removed: forget all that came before, for `records` is the whole of it. */
  reset: boolean;
  records: T[];
}

/** How far a file has been read. */
interface Position {
  offset: number;
  overlap: Buffer;
  seen: Omit<Stretch, "content">;
  /** The file as a whole was reported as corrupt, which its next content must be able to take back. */
  isRefused?: boolean;
}

/** Reads the file of an append-only piece a little at a time. It takes no lock, writes nothing and logs nothing. */
export class RecordFollower<T = unknown> {
  private readonly store: Pick<Store, "readFrom">;
  private readonly file: RecordFile;
  private position: Position | undefined;

  constructor(store: Pick<Store, "readFrom">, file: RecordFile) {
    this.store = store;
    this.file = file;
  }

  /** The bytes that have been read. */
  get offset(): number {
    return this.position?.offset ?? 0;
  }

  /** The records that have come since the last call. After an error, the next call starts from the same place. */
  next(): NewRecords<T> {
    const { position } = this;
    const grown = position && this.since(position);
    if (grown === "unchanged") return { reset: false, records: [] };
    if (position && grown) return { reset: false, records: this.take(grown, position.offset, position.overlap.length) };

    const whole = this.store.readFrom(this.file.path, 0);
    if (!whole) this.position = undefined;
    return { reset: position !== undefined, records: whole ? this.take(whole, 0, 0) : [] };
  }

  /** Starts over at the first line that begins within the last `bytes` of the file, and reads to its end. */
  last(bytes: number): { records: T[]; isWhole: boolean } {
    const { path } = this.file;
    const from = Math.max(0, (this.store.readFrom(path, Infinity)?.size ?? 0) - bytes - 1);
    const tail = from > 0 && this.store.readFrom(path, from);
    this.position = undefined;
    // Only UTF-16 holds a zero byte, and it is read whole.
    if (!tail || tail.content.includes(0)) return { records: this.next().records, isWhole: true };
    const skipped = tail.content.indexOf(NEWLINE) + 1;
    return { records: skipped > 0 ? this.take(tail, from + skipped, skipped) : [], isWhole: false };
  }

  /** The file from the overlap on, if it has only been appended to. */
  private since({ offset, overlap, seen, isRefused }: Position): Stretch | "unchanged" | undefined {
    const read = () => this.store.readFrom(this.file.path, offset - overlap.length);
    let now = read();
    // An append moves the file's time an instant before its size.
    if (now?.size === seen.size && now.modified !== seen.modified) now = read();
    if (now?.identity !== seen.identity || !now.content.subarray(0, overlap.length).equals(overlap)) return undefined;
    if (now.size === seen.size) return now.modified === seen.modified ? "unchanged" : undefined;
    if (offset === 0 && (isRefused || isUtf16(now.content))) return undefined;
    // A record that lacked only its newline was taken as whole. If another was glued to it, both are void.
    const after = now.content.toString("latin1", overlap.length, overlap.length + OVERLAP_BYTES);
    return (overlap.at(-1) ?? NEWLINE) === NEWLINE || LINE_ENDS.test(after) ? now : undefined;
  }

  /** `content` holds the file from `skipped` bytes before `offset`. */
  private take({ content, ...seen }: Stretch, offset: number, skipped: number): T[] {
    const { path } = this.file;
    if (offset === 0 && isUtf16(content)) {
      const records = recordsOf(this.file, content);
      this.position = { offset: 0, overlap: Buffer.alloc(0), seen };
      return records as T[];
    }
    const isRefused = offset === 0 && !requireLineFeeds(this.file, content);
    const wholeLines = Math.max(skipped, content.lastIndexOf(NEWLINE) + 1);
    const end = wholeLines < content.length && isJson(content.subarray(wholeLines)) ? content.length : wholeLines;
    const linesBefore = () => countLines(this.store.readFrom(path, 0)?.content.subarray(0, offset) ?? Buffer.alloc(0));
    const records = recordsIn(this.file, content.subarray(skipped, end), linesBefore);
    const overlap = Buffer.from(content.subarray(Math.max(0, end - OVERLAP_BYTES), end));
    this.position = { offset: offset + end - skipped, overlap, seen, isRefused };
    return records as T[];
  }
}
