import type { Step } from "../step.js";

/** A record's newline, and one more from a writer that found the last line unended. */
const NEWLINES = 2;
const MAX_STRETCHES = 64;

/** Records that follow one another in a file. `first` logged the one at `start`. */
interface Stretch {
  start: number;
  end: number;
  first: Step;
}

/** Bytes after a logged record that no append accounts for. `next` logged the record after them, if there is one. */
export interface Gap {
  start: number;
  end: number;
  next: Step | undefined;
}

/** Which bytes of an append-only file the accessors have logged. What lies before the first may be older than the log. */
export class LoggedAppends {
  private stretches: Stretch[] = [];

  /** Just past the last record that was logged. */
  get end(): number {
    return this.stretches.at(-1)?.end ?? 0;
  }

  add(start: number, bytes: number, step: Step): void {
    const { stretches } = this;
    const end = start + bytes;
    let index = stretches.length;
    while (index > 0 && stretches[index - 1]!.start > start) index--;
    const [before, after] = [index > 0 ? stretches[index - 1] : undefined, stretches.at(index)];
    // The file was begun anew, or this line repeats an old one. Either way, nothing that was known can be relied on.
    if ((before && start < before.end) || (after && end > after.start)) return void (this.stretches = []);

    const joinsAfter = after !== undefined && after.start <= end + NEWLINES;
    if (before && start <= before.end + NEWLINES) before.end = joinsAfter ? stretches.splice(index, 1)[0]!.end : end;
    else if (joinsAfter) [after.start, after.first] = [start, step];
    else stretches.splice(index, 0, { start, end, first: step });
    if (stretches.length > MAX_STRETCHES) stretches.shift();
  }

  gaps(): Gap[] {
    return this.stretches.map(({ end }, index) => {
      const next = this.stretches.at(index + 1);
      return { start: end, end: next?.start ?? Infinity, next: next?.first };
    });
  }
}
