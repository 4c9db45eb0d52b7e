import type { CheckFinding } from "../../../history/checks/check-finding.js";
import type { RowRef } from "../../../log/log-types.js";

/** The findings of the log that is showing, by the rows that they rest on. */
export class FindingsByRow {
  private readonly byRow = new Map<string, Set<CheckFinding>>();
  private readonly faults = new Map<string, CheckFinding>();

  constructor(readonly all: CheckFinding[]) {
    for (const finding of all) {
      const { evidence, repeats } = finding;
      for (const event of [...evidence, ...repeats]) {
        const key = keyOf(event);
        this.byRow.set(key, (this.byRow.get(key) ?? new Set<CheckFinding>()).add(finding));
        const isFault = repeats.includes(event) || (event.file === finding.file && event.line === finding.line);
        if (isFault && !this.faults.has(key)) this.faults.set(key, finding);
      }
    }
  }

  /** The gravest finding whose fault is this very event. */
  faultAt(row: RowRef): CheckFinding | undefined {
    return this.faults.get(keyOf(row));
  }

  /** Those too for which it is evidence. */
  involving(row: RowRef): CheckFinding[] {
    return [...(this.byRow.get(keyOf(row)) ?? [])];
  }
}

function keyOf({ file, offset }: { file: string; offset?: number }): string {
  return `${offset} ${file}`;
}
