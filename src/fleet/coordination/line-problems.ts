import { messageOf } from "../../base/refusal.js";

const MAX_PROBLEMS = 20;

/** What a view could not read of one followed file. */
export class LineProblems {
  private lines: string[] = [];
  private fresh: string[] = [];
  private failure: string | undefined;

  get all(): string[] {
    return this.failure === undefined ? this.lines : [this.failure, ...this.lines];
  }

  readonly onCorrupt = (error: Error): void => {
    if (this.fresh.length < MAX_PROBLEMS) this.fresh.push(error.message);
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
