import { messageOf } from "../../base/refusal.js";
import type { RecordFile } from "../../runtime/typescript/record-lines.js";

const MAX_PROBLEMS = 20;

/** Whether a line that does not parse was spoilt by an edit. A killed writer's would break off sooner, and is no loss. */
export function isSpoilt(line: string): boolean {
  return /\},?$/.test(line.trimEnd());
}

/** Has a file of records tell of the lines that are skipped and should not have been. */
export function reportingLines(path: string, report: (message: string) => void): Omit<RecordFile, "type"> {
  return {
    path,
    onCorrupt: ({ message }) => report(message),
    onUnparsed(text, line) {
      if (isSpoilt(text)) report(`${path}:${line()}: This is not JSON. Each line must be one whole object.`);
    },
  };
}

/** What a view could not read of one followed file. */
export class LineProblems {
  private lines: string[] = [];
  private fresh: string[] = [];
  private failure: string | undefined;

  get all(): string[] {
    return this.failure === undefined ? this.lines : [this.failure, ...this.lines];
  }

  readonly report = (message: string): void => {
    if (this.fresh.length < MAX_PROBLEMS) this.fresh.push(message);
  };

  /** Runs one read, and gives whether the file or its problems have changed. */
  during(read: () => { reset: boolean; changed: boolean }): boolean {
    const before = this.all.join("\n");
    let changed = false;
    this.fresh = [];
    try {
      const outcome = read();
      this.lines = [...(outcome.reset ? [] : this.lines), ...this.fresh].slice(0, MAX_PROBLEMS);
      this.failure = undefined;
      changed = outcome.changed;
    } catch (error) {
      this.failure = messageOf(error);
    }
    return changed || this.all.join("\n") !== before;
  }
}
