import type { DeclaredPiece } from "../ledger/declarations.js";
import type { Write } from "../ledger/records.js";
import { kindOf, when, who } from "../phrases.js";
import type { Description, Rule } from "../rule.js";
import type { Step } from "../step.js";
import { reportOutsideAppends } from "./outside-appends.js";

/** A file changed, and no logged write accounts for it. */
export const outsideWrite: Rule = {
  name: "outside-write",
  severity: "warning",
  watch(report, ledger) {
    const { declarations, files } = ledger;
    const isExpected = (pieces: readonly DeclaredPiece[]): boolean => pieces.some((piece) => piece.hasExternalWriter);

    return {
      write(write) {
        const { step, use, piece } = write;
        const describe = use.op === "external" ? recordedEdit(write) : brokenChain(write);
        if (describe && !isExpected(piece.file.declared)) report({ group: kindOf(piece), at: step, piece, describe });
      },
      present(present, reportNow) {
        reportOutsideAppends(ledger, present, reportNow);
        const edits = present.fileFaults.filter(({ kind }) => kind === "edited" || kind === "deleted");
        const lastWrites = new Map(edits.length > 0 ? files.all().map(({ path, last }) => [path, last]) : []);
        for (const fault of edits) {
          const pieces = declarations.inFile(fault.file);
          const last = lastWrites.get(fault.file);
          // Whoever provides a read-only piece may change it for the next run.
          if (isExpected(pieces) || isReadOnly(pieces)) continue;
          const sentence = `${fault.file} was ${fault.kind} outside the accessors${since(last?.step)}`;
          const describe = () => ({ sentence, evidence: [last?.step], piece: fault.piece });
          reportNow({ group: `now ${fault.piece ?? fault.file}`, at: fault, describe });
        }
      },
    };
  },
};

function isReadOnly(pieces: readonly DeclaredPiece[]): boolean {
  return pieces.length > 0 && pieces.every(({ concurrency }) => concurrency === "read-only");
}

function since(last: Step | undefined): string {
  if (!last) return "";
  return last.use?.op === "external"
    ? `, after an edit recorded ${when(last)}`
    : `, after ${who(last)} wrote it ${when(last)}`;
}

function recordedEdit({ step, use, piece: { file } }: Write): (() => Description) | undefined {
  const last = file.last;
  // Revision 1 adopts a file that was there before the accessors. The same content again stands in for a lost head.
  const isSame = use.after !== undefined && use.after === (last?.use.exact ? last.use.after : use.before);
  if (use.rev === 1 || isSame) return undefined;
  const onlyProvided =
    file.declared.length > 0 ? isReadOnly(file.declared) : file.pieces.every((piece) => !piece.firstWriter);
  if (onlyProvided && file.readIn !== step.run) return undefined;
  const deed = use.after === null ? "deleted" : "edited";
  return () => ({
    sentence: `${file.path} was found ${deed} outside the accessors ${when(step)}${since(last?.step)}`,
    evidence: [last?.step, step],
  });
}

/** A write says that it replaced other content than the write before it left. */
function brokenChain({ step, use, piece: { file } }: Write): (() => Description) | undefined {
  const last = file.last;
  if (!last || use.before === undefined || last.use.after === undefined || use.before === last.use.after)
    return undefined;
  const isNext =
    use.rev === undefined || last.use.rev === undefined ? last.step.run === step.run : use.rev === last.use.rev + 1;
  // Content that an earlier write left is the mark of a lost update.
  const isKnown = (revisions: { write: Write | undefined }[]): boolean =>
    revisions.some(
      ({ write }) => write && write.step !== step && [write.use.before, write.use.after].includes(use.before),
    );
  if (!isNext || file.pieces.some(({ recent }) => isKnown(recent))) return undefined;
  return () => ({
    sentence: `${file.path} changed with no event to say so${since(last.step)} and before ${who(step)} did ${when(step)}`,
    inferred: "from the hashes in the two events",
    evidence: [last.step, step],
  });
}
