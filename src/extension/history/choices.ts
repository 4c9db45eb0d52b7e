// What the history commands ask a person for, where their argument does not say.
import type * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import type { Point } from "../../fleet/past/point.js";
import { type ListedRevision, revisionSummary } from "../../fleet/past/revision-list.js";
import type { Target } from "../../fleet/past/target.js";
import { timeText } from "../../fleet/rows/wording.js";
import { askChoice } from "../ask.js";
import { inertText } from "../notify.js";
import type { Errand } from "./errand.js";
import { selectorOf } from "./past-documents.js";

const REVISIONS_A_PAGE = 500;
const MATCH_ALL = { matchOnDescription: true, matchOnDetail: true };

/** With `mustBePiece`, a file that several pieces share leads to a choice among them. */
export async function chooseTarget(errand: Errand, mustBePiece = false): Promise<Target | undefined> {
  const { worker, subject, selector } = errand;
  const named = selector && (await worker.ask((past) => past.target(subject, selector)));
  if (named && (named.piece || !mustBePiece)) return named;
  const targets = (await worker.ask((past) => past.targets(subject))).filter(
    ({ file }) => !named || file === named.file,
  );
  if (targets.length === 0)
    throw new Refusal(
      named ? `${named.file} holds no piece of the spec.` : "Nothing has been written yet. Run the fleet first.",
    );
  const items = targets.map((target) => ({
    label: inertText(target.label),
    description: inertText(target.file),
    target,
  }));
  return (await askChoice(items, { placeHolder: "Which piece?", ...MATCH_ALL }))?.target;
}

export async function chooseRevision(
  errand: Errand,
  target: Target,
  placeHolder: string,
): Promise<ListedRevision | undefined> {
  const title = inertText(`Revisions of ${target.label}`);
  for (let before: number | undefined; ;) {
    const page = { before, limit: REVISIONS_A_PAGE };
    const { revisions, hasMore, gaps } = await errand.worker.ask((past) =>
      past.revisions(errand.subject, selectorOf(target), page),
    );
    if (revisions.length === 0)
      throw new Refusal(
        `The log has no revision of ${target.label}. ${gaps[0] ?? "Generated accessors log one with each write."}`,
      );
    const items: (vscode.QuickPickItem & { revision?: ListedRevision })[] = revisions.map((revision) => ({
      label: inertText(`Revision ${revision.rev}: ${revisionSummary(revision)}`),
      description: inertText(contextText(revision)),
      revision,
    }));
    if (hasMore) items.push({ label: "Earlier revisions…", alwaysShow: true });
    const chosen = await askChoice(items, {
      title,
      placeHolder: [placeHolder, ...gaps.slice(0, 1)].join(" "),
      ...MATCH_ALL,
    });
    if (!chosen || chosen.revision) return chosen?.revision;
    before = revisions.at(-1)!.rev;
  }
}

export async function chooseRun(errand: Errand, placeHolder: string, except?: string): Promise<string | undefined> {
  const runs = await errand.worker.ask((past) => past.runs(errand.subject));
  if (runs.length < 2)
    throw new Refusal("The log holds fewer than two runs. An orchestrator begins one with startRun().");
  const items = runs
    .filter(({ run }) => run !== except)
    .map(({ run, time }) => ({ label: inertText(run), description: Number.isFinite(time) ? timeText(time) : "", run }));
  return (await askChoice(items, { placeHolder, ...MATCH_ALL }))?.run;
}

/** The point just before one of the latest invocations started. */
export async function chooseStart(errand: Errand, title: string): Promise<Point | undefined> {
  const starts = await errand.worker.ask((past) => past.starts(errand.subject));
  if (starts.length === 0) throw new Refusal("The log shows no agent's start. Run the fleet first.");
  const items = starts.map(({ agent, run, time, invocation }) => ({
    label: inertText(`Before ${agent} started`),
    description: inertText(contextText({ run, time })),
    point: { kind: "before", agent: invocation ?? agent } satisfies Point,
  }));
  return (await askChoice(items, { title, placeHolder: "To which point?", ...MATCH_ALL }))?.point;
}

function contextText({ agent, run, time }: Partial<ListedRevision>): string {
  return [agent, run && `run ${run}`, time !== undefined && timeText(time)].filter(Boolean).join(" · ");
}
