import type { Dialect } from "../../../log/dialect/dialect.js";
import { toEntry } from "../../../log/dialect/log-event.js";
import { NEWLINE, OPEN_BRACE } from "../../../log/records/ascii.js";
import type { LogFile } from "../../../log/records/log-file.js";
import { type CursorOptions, RowCursor } from "../../../log/records/row-cursor.js";
import type { RowPlace, Step } from "../step.js";
import { ownStep } from "./own-step.js";
import { parsedStep } from "./parsed-step.js";

/** A longer line may nest too deeply, and a step that is kept would keep all its text alive. */
const MAX_QUICK_BYTES = 2048;
/** A thrown parse error is slow, so after one the careful way is taken for this many rows. */
const CAREFUL_ROWS = 16;

/** Walks a file's steps. A short line that is one whole record skips the splitter, which copes with everything else. */
export class StepCursor {
  readonly rows: RowCursor;
  private careful = 0;
  /** A mapping can give our own names another meaning. */
  private readonly isMapped: boolean;

  constructor(
    file: LogFile,
    private readonly path: string,
    private readonly dialect: Dialect,
    options: CursorOptions,
  ) {
    let buffer = Buffer.alloc(0);
    const allocate = (size: number): Buffer =>
      (buffer.length < size ? (buffer = Buffer.allocUnsafe(size)) : buffer).subarray(0, size);
    this.rows = new RowCursor(file, { ...options, allocate });
    this.isMapped = Object.keys(dialect.rules.mapping).length > 0;
  }

  next(): Step | undefined {
    if (!this.rows.seekRow()) return undefined;
    const quick = this.wholeLine();
    if (quick) return quick;
    const row = this.rows.next();
    return row && parsedStep(toEntry(row, this.path, this.dialect));
  }

  private wholeLine(): Step | undefined {
    const { rows } = this;
    const { window, at } = rows;
    const end = window[at] === OPEN_BRACE ? window.indexOf(NEWLINE, at) : -1;
    if (end < 0 || end - at > MAX_QUICK_BYTES) return undefined;
    const text = window.toString(undefined, at, end);
    const place = { log: this.path, line: rows.line, offset: rows.offset, bytes: end - at };
    const step = (this.isMapped ? undefined : ownStep(text, place)) ?? this.parsed(text.trimEnd(), place);
    if (step) {
      rows.at = end + 1;
      rows.line++;
    }
    return step;
  }

  private parsed(text: string, { line, offset, bytes }: RowPlace): Step | undefined {
    if (!text.endsWith("}") || this.careful-- > 0) return undefined;
    try {
      return parsedStep(toEntry({ kind: "event", line, offset, length: bytes, text }, this.path, this.dialect));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      this.careful = CAREFUL_ROWS;
      return undefined;
    }
  }
}
