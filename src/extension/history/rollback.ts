import { posix } from "node:path";
import * as vscode from "vscode";
import { countOf } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import type { Point } from "../../fleet/past/point.js";
import type { RollbackPlan, RollbackStep } from "../../fleet/past/rollback-plan.js";
import type { Selector } from "../../fleet/past/target.js";
import { requireTrust } from "../feature.js";
import { inertText, showInformation, showWarning } from "../notify.js";
import { chooseRevision, chooseStart, chooseTarget } from "./choices.js";
import type { Errand } from "./errand.js";
import { selectorOf, showDiffs } from "./past-documents.js";
import { inOwnWorker } from "./past-worker.js";

const ROLL_BACK = "Roll Back";
const REVIEW = "Review the Diff";
const LISTED_LINES = 12;

export async function rollBackPiece(errand: Errand): Promise<void> {
  requireTrust("roll state back");
  const target = await chooseTarget(errand, true);
  const revision = target && (await chooseRevision(errand, target, "Roll back to which?"));
  if (revision) await rollBack(errand, selectorOf(target), { kind: "revision", rev: revision.rev });
}

export async function rollBackAll(errand: Errand): Promise<void> {
  requireTrust("roll state back");
  const to = errand.point ?? (await chooseStart(errand, "Roll Back All State"));
  if (to) await rollBack(errand, undefined, to);
}

/** Shows the diff, asks, and commits what was shown or nothing. */
export async function rollBack(errand: Errand, selector: Selector | undefined, to: Point): Promise<void> {
  requireTrust("roll state back");
  const { worker, subject, documents } = errand;
  const plan = await worker.ask((past) => past.planRollback(subject, { selector, to }));
  if (plan.steps.length === 0)
    return void showInformation(["There is nothing to roll back.", ...leftLines(plan)].join(" "));

  const pairs = plan.steps.map((step): [vscode.Uri, vscode.Uri] => [
    documents.hold(step.before, fileNameOf(errand, step), "now"),
    documents.hold(step.after, fileNameOf(errand, step), "rolled back"),
  ]);
  try {
    await showDiffs(`Roll back ${subjectText(plan)}`, pairs);
    if (!(await isConfirmed(plan))) return;
    const done = await inOwnWorker((own) => own.calls.commitRollback(subject, plan));
    await vscode.commands.executeCommand("fleetState.backToNow");
    const [first] = done;
    void showInformation(
      `Rolled ${subjectText(plan)} back, as ${done.length === 1 ? `revision ${first!.rev}` : "new revisions"}.`,
    );
  } finally {
    documents.release(pairs.flat());
  }
}

/** A dialog keeps the diff from being scrolled, so it can be put aside for a notification. */
async function isConfirmed(plan: RollbackPlan): Promise<boolean> {
  const question = `Roll ${subjectText(plan)} back to ${plan.destination}?`;
  const lines = [...plan.steps.flatMap(({ remarks }) => remarks), ...leftLines(plan)];
  const listed =
    lines.length > LISTED_LINES ? [...lines.slice(0, LISTED_LINES), `And ${lines.length - LISTED_LINES} more.`] : lines;
  const detail = ["The old values are committed as new revisions, so this can be undone.", ...listed]
    .map(visibleText)
    .join("\n");
  const answer = await vscode.window.showWarningMessage(
    inertText(question),
    { modal: true, detail },
    ROLL_BACK,
    REVIEW,
  );
  return (answer === REVIEW ? await showWarning(question, ROLL_BACK, "Cancel") : answer) === ROLL_BACK;
}

function subjectText({ steps }: RollbackPlan): string {
  return steps.length === 1 ? steps[0]!.label : countOf(steps.length, "piece");
}

function leftLines({ left }: RollbackPlan): string[] {
  return left.map(({ label, reason }) => `${label} stays as it is. ${reason}`);
}

/** A binary value is shown as a line of text, and a key under its piece's name. */
function fileNameOf({ subject }: Errand, { piece, file }: RollbackStep): string {
  const { key, format } = subject.outline.pieces.find(({ name }) => name === piece) ?? {};
  return key !== undefined ? `${piece}.json` : format === "binary" ? `${posix.basename(file)}.txt` : file;
}
