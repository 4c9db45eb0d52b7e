import {
  changesValue,
  hasOneWriter,
  type Invocation,
  type Read,
  type Revision,
  type Write,
} from "../ledger/records.js";
import { kindOf, nameOf, remark, when, who } from "../phrases.js";
import type { Description, Rule } from "../rule.js";
import { PARTIAL_ENDING, type Step } from "../step.js";

/** An agent read a value that its writer called partial, before or afterwards, or whose writer or write failed. */
export const partialRead: Rule = {
  name: "partial-read",
  severity: "error",
  watch(report) {
    const reported = new WeakSet<Read>();

    function suspect(read: Read, cause: "partial" | "marked" | "failed", failedWrite?: Step): void {
      if (reported.has(read) || isOwnWork(read)) return;
      reported.add(read);
      const { step, piece } = read;
      const group = `${cause} ${kindOf(piece)} ${step.agent}`;
      report({
        group,
        at: step,
        piece,
        describe: () => describe(read) ?? (failedWrite && describeAfter(failedWrite, read)),
      });
    }

    function judge(read: Read): void {
      if (sawPartial(read)) suspect(read, "partial");
      else if (read.revision.markedBy) suspect(read, "marked");
      else if (writerFailed(read)) suspect(read, "failed");
      else if (read.revision.failedWrite && suffers(read, read.revision.failedWrite))
        suspect(read, "failed", read.revision.failedWrite);
    }

    return {
      read: judge,
      readResolved: judge,
      write(write, _revision, previous) {
        if (write.use.status !== "partial") return;
        for (const revision of revisionsMarked(write, previous)) {
          revision.markedBy ??= write;
          revision.readers.forEach(judge);
        }
      },
      ended(invocation) {
        if (!invocation.writes || !fellShort(invocation)) return;
        for (const revision of invocation.writes.values()) revision.readers.forEach(judge);
      },
    };
  },
};

/** A role that takes up its own partial result is resuming, which is what the status is for. */
function isOwnWork({ step, revision }: Read): boolean {
  return step.agent !== undefined && step.agent === revision.write?.step.agent;
}

function sawPartial({ use, revision }: Read): boolean {
  return (use.status ?? revision.write?.use.status) === "partial";
}

function fellShort({ outcome, last }: Invocation): boolean {
  return outcome === "failed" || (outcome === "completed" && last.about === PARTIAL_ENDING);
}

/** Only a result counts: every agent that fails has touched the shared bookkeeping. */
function writerFailed({ step, piece, revision: { write, replacedBy } }: Read): boolean {
  if (!write?.by || !fellShort(write.by) || !hasOneWriter(piece) || write.step.run !== step.run) return false;
  if (write.by.outcome === "completed" && write.use.status === "complete") return false;
  if (replacedBy?.by === write.by || write.use.after === null) return false;
  return piece.declared !== undefined || write.use.op !== "update";
}

/** In a file that several roles write, a failed write is a lost race, and leaves a sound value. */
function suffers({ step, use, piece }: Read, failedWrite: Step): boolean {
  const { agent, run, order } = failedWrite;
  if (step.order < order || step.run !== run || step.agent === agent || use.status === "complete") return false;
  return hasOneWriter(piece) && (piece.firstWriter ?? agent) === agent;
}

/** The earlier revisions that held the very value which this write calls partial. */
function revisionsMarked(write: Write, previous: Revision): Revision[] {
  const { recent } = write.piece;
  const earlier = previous.write;
  if (!changesValue(write.use, earlier?.use)) {
    return recent.slice(0, recent.indexOf(previous) + 1).filter(({ replacedBy }) => !replacedBy);
  }
  // With no hashes, an invocation that now calls its own result partial is taken to mean what it wrote before.
  if (!earlier || write.use.after !== undefined || earlier.by !== write.by) return [];
  const isNewRevision = write.use.rev !== undefined && write.use.rev !== earlier.use.rev;
  return earlier.use.status === "complete" && (isNewRevision || !write.by?.announced) ? [] : [previous];
}

function describe(read: Read): Description | undefined {
  const { step, use, piece, revision } = read;
  const { write, markedBy } = revision;
  if (isOwnWork(read)) return undefined;
  const opening = `${who(step)} read ${nameOf(piece)} ${when(step)}`;
  const evidence = [write?.step, step];
  const byOrder =
    use.rev === undefined &&
    (write && write.step.order > step.order ? "from their times" : "from the order of the lines");

  if (sawPartial(read)) {
    const said = write?.by?.last.about;
    const note = remark(write?.use.note ?? use.note ?? (said === PARTIAL_ENDING ? undefined : said));
    if (write?.use.status !== "partial") return { sentence: `${opening}, while it was partial${note}`, evidence };
    const verb = write.use.kind === "mark" ? "marked" : "wrote";
    const sentence = `${opening}, after ${who(write.step)} ${verb} it as partial${note}`;
    return { sentence, evidence, inferred: use.status === undefined && byOrder };
  }
  if (markedBy) {
    const sentence = `${opening}, before ${who(markedBy.step)} marked it as partial${remark(markedBy.use.note)}`;
    const isGuess = changesValue(markedBy.use, write?.use);
    return {
      sentence,
      evidence: [...evidence, markedBy.step],
      inferred: isGuess ? "from the order of the lines" : byOrder,
    };
  }
  if (!writerFailed(read)) return undefined;
  const failure = write!.by!.last;
  const isFailure = failure.about !== PARTIAL_ENDING;
  const ending = isFailure ? `failed ${when(failure)}${remark(failure.about)}` : `ended as partial ${when(failure)}`;
  return {
    sentence: `${opening}, but ${who(failure)}, who wrote it, ${ending}`,
    evidence: [...evidence, failure],
    inferred: `from the ${isFailure ? "failure" : "ending"} that the value is not whole`,
  };
}

function describeAfter(failedWrite: Step, read: Read): Description | undefined {
  if (!suffers(read, failedWrite)) return undefined;
  const { step, piece } = read;
  const failure = `${who(failedWrite)} failed to write it${remark(failedWrite.about)}`;
  return {
    sentence: `${who(step)} read ${nameOf(piece)} ${when(step)}, after ${failure}`,
    evidence: [failedWrite, step],
    inferred: "from the failure that the value is not whole",
  };
}
