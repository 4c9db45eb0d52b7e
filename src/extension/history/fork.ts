import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as vscode from "vscode";
import { countOf } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import { askText } from "../ask.js";
import { requireTrust } from "../feature.js";
import { inertText, showInformation, showWarning } from "../notify.js";
import { chooseStart } from "./choices.js";
import type { Errand } from "./errand.js";
import { inOwnWorker } from "./past-worker.js";

const GO_ON = "Fork Without Them";
const SHOW = "Show in the Tree";
const COPY = "Copy FLEET_ROOT";
const LISTED_REASONS = 12;

export async function fork(errand: Errand): Promise<void> {
  requireTrust("fork a run");
  const { fleet, fleets, subject } = errand;
  const at = errand.point ?? (await chooseStart(errand, "Fork a Run"));
  const prompt = "A new or empty folder, for the state as it was then.";
  const typed = at && (await askText({ title: "Fork a Run", prompt, value: unusedFolder(fleet.root) }));
  if (!at || !typed?.trim()) return;

  const folder = resolve(dirname(fleet.root), typed.trim());
  const attempt = (skipUnknown: boolean) =>
    inOwnWorker((worker) => worker.ask((past) => past.fork(subject, { folder, at, skipUnknown }), "Forking the run"));
  let made = await attempt(false);
  if ("incomplete" in made) {
    const [message = "", ...reasons] = made.incomplete.split("\n");
    const detail = reasons.slice(0, LISTED_REASONS).map(visibleText).join("\n");
    if (!(await vscode.window.showWarningMessage(inertText(message), { modal: true, detail }, GO_ON))) return;
    made = await attempt(true);
  }
  if ("incomplete" in made) return;

  const done = `Forked run ${made.run} into ${folder}: ${countOf(made.files.length, "file")}. Start agents with FLEET_ROOT set to it.`;
  const show = made.caveats.length > 0 ? showWarning : showInformation;
  const action = await show([done, ...made.caveats].join(" "), SHOW, COPY);
  if (action === COPY) await vscode.env.clipboard.writeText(folder);
  if (action === SHOW) await fleets.include(folder).then(() => vscode.commands.executeCommand("fleetState.showState"));
}

function unusedFolder(root: string): string {
  let folder = `${root}-fork`;
  for (let number = 2; existsSync(folder); number++) folder = `${root}-fork-${number}`;
  return folder;
}
