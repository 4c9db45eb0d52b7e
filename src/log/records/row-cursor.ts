import { MAX_RECORD_BYTES, PREVIEW_BYTES } from "../limits.js";
import type { RowKind } from "../log-types.js";
import { NEWLINE } from "./ascii.js";
import type { LogFile } from "./log-file.js";
import { isPrettyPrinted, skipFiller, splitRow } from "./record-splitter.js";

export interface RawRow {
  kind: RowKind;
  offset: number;
  line: number;
  length: number;
  /** Of an oversized row, only the start. */
  text: string;
}

export interface CursorOptions {
  from?: number;
  /** The number of the line at `from`. */
  line?: number;
  /** The file may still grow, so a half-written last line is left for later instead of being an unreadable row. */
  growing?: boolean;
  /** Where to put the bytes that are read. */
  allocate?: (size: number) => Buffer;
}

const WINDOW_BYTES = 256 << 10;
export const MAX_WINDOW_BYTES = MAX_RECORD_BYTES + 2;

/** Walks a file's rows through a window that is only ever as large as a row needs. */
export class RowCursor {
  window: Buffer = Buffer.alloc(0);
  /** The window's offset in the file. */
  base: number;
  /** The next byte to read, in the window. */
  at = 0;
  line: number;
  /** The walk stopped before a half-written row. */
  waiting = false;
  private reachesEnd = false;
  private nextBreak = 0;

  constructor(
    readonly file: LogFile,
    private readonly options: CursorOptions = {},
  ) {
    this.base = options.from ?? 0;
    this.line = options.line ?? 1;
  }

  get offset(): number {
    return this.base + this.at;
  }

  /** Moves to the start of the next row. False at the end of the file. */
  seekRow(): boolean {
    for (;;) {
      this.advance(skipFiller(this.window, this.at, this.file.isArray));
      // Three bytes tell a byte order mark from a row.
      if (this.window.length - this.at >= 3 || this.reachesEnd) return this.at < this.window.length;
      this.load(WINDOW_BYTES);
    }
  }

  /** If the window ends in the line at the cursor, moves it there, provided that this shows more. True if it did. */
  slideToLine(): boolean {
    const isCut = !this.reachesEnd && this.window.length - this.at < WINDOW_BYTES / 2 && this.lineEnd() < 0;
    if (isCut) this.load(WINDOW_BYTES);
    return isCut;
  }

  next(): RawRow | undefined {
    while (this.seekRow()) {
      const split = splitRow(
        this.window,
        this.at,
        this.reachesEnd && !this.options.growing,
        this.lineEnd,
        this.file.isArray,
      );
      const held = this.window.length - this.at;
      if ((split ? split.end - this.at : held) > MAX_RECORD_BYTES) return this.skipOversized();
      if (split) return this.take(split.kind, split.end);
      this.waiting = this.reachesEnd;
      if (this.waiting) break;
      this.load(Math.min(MAX_WINDOW_BYTES, Math.max(WINDOW_BYTES, held * 4)));
    }
    return undefined;
  }

  /** Remembered, since one long line can hold many rows. */
  private readonly lineEnd = (): number => {
    if (this.nextBreak !== -1 && this.nextBreak <= this.at) this.nextBreak = this.window.indexOf(NEWLINE, this.at);
    return this.nextBreak;
  };

  private take(kind: RowKind, end: number): RawRow {
    const shown = kind === "oversized" ? Math.min(end, this.at + PREVIEW_BYTES) : end;
    const text = this.window.toString("utf8", this.at, shown);
    const row = { kind, offset: this.offset, line: this.line, length: end - this.at, text };
    this.advance(end);
    return row;
  }

  private skipOversized(): RawRow | undefined {
    const terminator = isPrettyPrinted(this.window, this.at) ? "\n{" : "\n";
    const row = this.take("oversized", this.at + PREVIEW_BYTES);
    const firstLineEnd = row.text.indexOf("\n");
    if (terminator === "\n" && firstLineEnd >= 0) return this.rewind(row, Buffer.byteLength(row.text.split("\n")[0]!));

    let end = this.window.indexOf(terminator, this.at);
    while (end < 0 && !this.reachesEnd) {
      this.advance(this.window.length - 1);
      this.load(WINDOW_BYTES);
      end = this.window.indexOf(terminator);
    }
    this.waiting = end < 0 && this.options.growing === true;
    if (this.waiting) return void this.rewind(row, 0);
    this.advance(end < 0 ? this.window.length : end);
    return { ...row, length: this.offset - row.offset };
  }

  /** Goes back to `length` bytes into the row's first line. */
  private rewind(row: RawRow, length: number): RawRow {
    this.base = row.offset + length;
    this.at = 0;
    this.line = row.line;
    this.load(WINDOW_BYTES);
    return { ...row, length };
  }

  private advance(to: number): void {
    const { window } = this;
    if (to - this.at < 32) {
      for (let at = this.at; at < to; at++) if (window[at] === NEWLINE) this.line++;
    } else {
      const passed = window.subarray(this.at, to);
      for (let at = passed.indexOf(NEWLINE); at >= 0; at = passed.indexOf(NEWLINE, at + 1)) this.line++;
    }
    this.at = to;
  }

  private load(size: number): void {
    this.base = this.offset;
    this.at = 0;
    const wanted = Math.max(0, Math.min(size, this.file.size - this.base));
    this.window = this.file.readInto(this.options.allocate?.(wanted) ?? Buffer.allocUnsafe(wanted), this.base);
    this.nextBreak = 0;
    this.reachesEnd = this.window.length < size;
  }
}
