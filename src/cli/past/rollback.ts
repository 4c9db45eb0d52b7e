import { createInterface } from "node:readline";
import type { Command } from "commander";
import { countOf } from "../../base/quantities.js";
import { Refusal } from "../../base/refusal.js";
import { visibleText } from "../../base/visible-text.js";
import { commitRollback } from "../../fleet/past/commit-rollback.js";
import { withPast } from "../../fleet/past/open-past.js";
import { planRollback, type RollbackPlan, type RollbackStep } from "../../fleet/past/rollback-plan.js";
import type { GlobalOptions } from "../command.js";
import { printError, printJson, printLine, printText } from "../output.js";
import { chosenRun, pointOf, refuseLoneName, selectorOf, subjectOf } from "./asking.js";
import { addressJson, diffText, omissionJson } from "./printing.js";

export async function rollBack(piece: string | undefined, command: Command): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions & { yes?: boolean; dryRun?: boolean }>();
  const to = pointOf(command, "to") ?? command.error("error: say how far, with --to REV or --before AGENT");
  if (to.kind === "now") command.error("error: --to must name a point in the past");
  if (piece === undefined) refuseLoneName(command, to);
  const subject = subjectOf(options);
  const selector = piece === undefined ? undefined : selectorOf(piece, subject, options);
  const plan = await withPast(subject, (past) => planRollback(past, { selector, to, run: chosenRun(options) }));

  const mustAsk = !options.yes && !options.dryRun && plan.steps.length > 0;
  if (!options.json) printText(planText(plan));
  else if (mustAsk) printError(planText(plan));
  if (mustAsk) await confirm(plan);
  const done = options.dryRun ? [] : await commitRollback(subject, plan);

  if (options.json) {
    const steps = plan.steps.map((step, index) => ({
      ...addressJson(step),
      restored: step.rev,
      rev: done[index]?.rev ?? null,
      diff: stepDiff(step),
    }));
    const { dryRun = false } = options;
    return printJson({ dryRun, committed: done.length > 0, steps, left: plan.left.map(omissionJson) });
  }
  for (const { label, restored, rev } of done)
    printLine(`Rolled ${label} back to revision ${restored}, as revision ${rev}.`);
  if (plan.steps.length === 0) printLine(`There is nothing to roll back to ${plan.destination}.`);
}

function stepDiff({ label, rev, before, after }: RollbackStep): string {
  return diffText(`${label}, now`, `${label}, revision ${rev}`, before, after);
}

function planText({ steps, left }: RollbackPlan): string {
  const parts = steps.map((step) => {
    const diff = stepDiff(step) || `${step.label} has the value of revision ${step.rev} already.\n`;
    return diff + step.remarks.map((remark) => `${remark}\n`).join("");
  });
  return [...parts, ...left.map(({ label, reason }) => `${label} stays as it is. ${reason}\n`)].join("");
}

async function confirm({ steps, destination }: RollbackPlan): Promise<void> {
  const what = steps.length === 1 ? steps[0]!.label : countOf(steps.length, "piece");
  process.stderr.write(`${visibleText(`Roll ${what} back to ${destination}?`)} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const answer = await lines[Symbol.asyncIterator]().next();
  lines.close();
  process.stdin.destroy();
  if (!process.stdin.isTTY) process.stderr.write("\n");
  if (answer.done) throw new Refusal("Nobody answered, so nothing was rolled back. To go ahead unasked, add --yes.");
  if (!/^y(es)?$/i.test(answer.value.trim())) throw new Refusal("Nothing was rolled back.");
}
