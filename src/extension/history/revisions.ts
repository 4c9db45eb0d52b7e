import * as vscode from "vscode";
import { countOf } from "../../base/quantities.js";
import { NOW, type Point, pointText } from "../../fleet/past/point.js";
import type { Target } from "../../fleet/past/target.js";
import { askChoice } from "../ask.js";
import { inertText, showInformation, showWarning } from "../notify.js";
import { chooseRevision, chooseRun, chooseTarget } from "./choices.js";
import type { Errand } from "./errand.js";
import { fileNameOf, pastUri, selectorOf, showDiffs } from "./past-documents.js";
import { rollBack } from "./rollback.js";

const atRevision = (rev: number): Point => ({ kind: "revision", rev });

/** Lists a piece's revisions, and then what can be done with the chosen one. */
export async function showRevisions(errand: Errand): Promise<void> {
  const target = await chooseTarget(errand);
  const revision = target && (await chooseRevision(errand, target, "Choose one to compare, open or restore."));
  if (!revision) return;
  const { rev, eventId } = revision;
  const point = atRevision(rev);
  const fleetId = errand.fleet.id;

  const withAnother = async (): Promise<void> => {
    const other = await chooseRevision(errand, target, `Compare revision ${rev} with which?`);
    if (other)
      await compare(errand, target, atRevision(Math.min(rev, other.rev)), atRevision(Math.max(rev, other.rev)));
  };
  const open = async (): Promise<unknown> =>
    vscode.commands.executeCommand("vscode.open", await knownUri(errand, target, point));
  const travel = (): Thenable<unknown> =>
    vscode.commands.executeCommand("fleetState.showPast", { fleetId, point: { kind: "event", id: eventId } });
  const mayRestore = vscode.workspace.isTrusted && target.piece !== undefined && target.format !== "records";
  const actions: (vscode.QuickPickItem & { run: () => Thenable<unknown> })[] = [
    { label: "$(diff) Show What It Changed", run: () => compare(errand, target, atRevision(rev - 1), point) },
    { label: "$(git-compare) Compare with Now", run: () => compare(errand, target, point, NOW) },
    { label: "$(git-compare) Compare with Another Revision…", run: withAnother },
    { label: "$(go-to-file) Open It", run: open },
    ...(eventId === undefined ? [] : [{ label: "$(history) Show All State as of Then", run: travel }]),
    ...(mayRestore
      ? [{ label: "$(discard) Roll Back to It…", run: () => rollBack(errand, selectorOf(target), point) }]
      : []),
  ];
  await (await askChoice(actions, { title: inertText(`Revision ${rev} of ${target.label}`) }))?.run();
}

/** Compares what two runs left: in one piece if the command is about one, and else in all. */
export async function compareRuns(errand: Errand): Promise<void> {
  const first = await chooseRun(errand, "Compare which run?");
  const second =
    first === undefined ? undefined : await chooseRun(errand, inertText(`Compare ${first} with which?`), first);
  if (first === undefined || second === undefined) return;
  const [from, to]: [Point, Point] = [
    { kind: "run", run: first },
    { kind: "run", run: second },
  ];
  if (errand.selector) return compare(errand, (await chooseTarget(errand))!, from, to);

  const { targets, unknown } = await errand.worker.ask((past) => past.compare(errand.subject, from, to));
  const [example] = unknown;
  const others = unknown.length > 1 ? ` and ${countOf(unknown.length - 1, "other piece")}` : "";
  if (example) void showWarning(`${example.label}${others} could not be compared. ${example.reason}`);
  if (targets.length === 0)
    return void showInformation(
      `The runs ${first} and ${second} left the same state${example ? ", as far as it is known" : ""}.`,
    );
  await showDiffs(
    `Run ${first} ↔ ${second}`,
    targets.map((target) => [uriOf(errand, target, from), uriOf(errand, target, to)]),
  );
}

async function compare(errand: Errand, target: Target, from: Point, to: Point): Promise<void> {
  const pair: [vscode.Uri, vscode.Uri] = [await knownUri(errand, target, from), await knownUri(errand, target, to)];
  await showDiffs(`${target.label}: ${pointText(from)} ↔ ${pointText(to)}`, [pair]);
}

/** Asking first gives the reason as a message, where an editor would only fail to open. */
async function knownUri(errand: Errand, target: Target, point: Point): Promise<vscode.Uri> {
  await errand.worker.ask((past) => past.content(errand.subject, selectorOf(target), point, false));
  return uriOf(errand, target, point);
}

function uriOf({ fleet }: Errand, target: Target, point: Point): vscode.Uri {
  return pastUri({ fleetId: fleet.id, selector: selectorOf(target), point }, fileNameOf(target), pointText(point));
}
