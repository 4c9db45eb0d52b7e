import { hasOneWriter, type Invocation, type Read, type Write } from "../ledger/records.js";
import { kindOf, nameOf, when, who } from "../phrases.js";
import type { Report, Rule } from "../rule.js";

/** An agent that is still running gets this long to notice a change. */
const GRACE_MS = 5000;

/** A single-writer input changed while its reader was still working, and the reader never read it again. */
export const staleRead: Rule = {
  name: "stale-read",
  severity: "warning",
  watch: (report) => ({
    ended: (invocation) => judge(invocation, report, Infinity),
    present({ pulses, now }, reportNow) {
      for (const [invocation, pulse] of pulses)
        judge(invocation, reportNow, pulse === "beating" ? now - GRACE_MS : Infinity);
    },
  }),
};

function judge(reader: Invocation, report: Report, changedBy: number): void {
  if (!reader.reads) return;
  for (const read of reader.reads.values()) {
    const change = read.revision.replacedBy;
    if (!change || !isStale(read, reader, change) || (change.step.time ?? 0) > changedBy) continue;
    const { step, piece } = read;
    const end = reader.announced ? reader.last : read.followedBy;
    report({
      group: `${kindOf(piece)} ${step.agent}`,
      at: step,
      piece,
      describe: () =>
        hasOneWriter(piece)
          ? {
              sentence: `${who(step)} read ${nameOf(piece)} ${when(step)}, and was still working when ${changeText(change)}`,
              inferred: !piece.declared && "from the log that it has one writer",
              evidence: [step, change.step, end],
            }
          : undefined,
    });
  }
}

function isStale(read: Read, reader: Invocation, { step, use }: Write): boolean {
  if (read.ofThePast || !hasOneWriter(read.piece) || step.agent === reader.agent || use.op === "reset") return false;
  // An outside edit of a shared file counts as a revision of every key, whichever it changed.
  if (use.op === "external" && use.piece === undefined) return false;
  // An agent that logs no start is known to be working only until it writes what it made of its input.
  const workedUntil = reader.announced ? reader.last : read.followedBy;
  return workedUntil !== undefined && step.order < workedUntil.order && step.order > reader.first.order;
}

function changeText({ step, use }: Write): string {
  return use.op === "external" ? "it was edited outside the accessors" : `${who(step)} changed it ${when(step)}`;
}
