import type { Dialect } from "../../../log/dialect/dialect.js";
import { toEntry } from "../../../log/dialect/log-event.js";
import { MAX_RECORD_BYTES } from "../../../log/limits.js";
import { OPEN_BRACE } from "../../../log/records/ascii.js";
import type { LogFile } from "../../../log/records/log-file.js";
import { type CursorOptions, RowCursor } from "../../../log/records/row-cursor.js";
import { SLACK_BYTES } from "../byte-words.js";
import type { Step } from "../step.js";
import { parsedStep } from "./parsed-step.js";
import { QuickSteps } from "./quick/quick-steps.js";

/** What was learned of a log's lines lasts as long as its dialect does. */
const learned = new WeakMap<Dialect, QuickSteps>();

/** Walks a file's steps. A line that is one whole record skips the splitter, which copes with everything else. */
export class StepCursor {
  readonly rows: RowCursor;
  private readonly quick: QuickSteps;

  constructor(
    file: LogFile,
    private readonly path: string,
    private readonly dialect: Dialect,
    options: CursorOptions,
  ) {
    let buffer = Buffer.alloc(0);
    const allocate = (size: number): Buffer => {
      if (buffer.length < size + SLACK_BYTES) buffer = Buffer.allocUnsafeSlow(size + SLACK_BYTES);
      return buffer.subarray(0, size);
    };
    this.rows = new RowCursor(file, { ...options, allocate });
    this.quick = learned.get(dialect) ?? new QuickSteps(path, dialect);
    learned.set(dialect, this.quick);
  }

  next(): Step | undefined {
    const { rows } = this;
    if (rows.window[rows.at] === OPEN_BRACE || rows.seekRow()) {
      const step = this.wholeLine();
      if (step) return step;
    }
    const row = rows.next();
    if (!row) this.quick.values.attach();
    return row && parsedStep(toEntry(row, this.path, this.dialect));
  }

  private wholeLine(): Step | undefined {
    const { window, at } = this.rows;
    return window[at] === OPEN_BRACE && window.length <= MAX_RECORD_BYTES ? this.quick.next(this.rows) : undefined;
  }
}
