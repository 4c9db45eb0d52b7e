import * as vscode from "vscode";
import { visibleText } from "../../base/visible-text.js";
import type { Fleet } from "../../fleet/fleet.js";
import { breakLock } from "../../fleet/locks/break-lock.js";
import { breakingText, holderText, livenessText, type Lock, lockAgeText } from "../../fleet/locks/lock.js";
import { askChoice } from "../ask.js";
import { command, requireTrust } from "../feature.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { inertText, showInformation } from "../notify.js";
import type { LiveSource } from "./live-source.js";
import type { RowNode } from "./tree-provider.js";

const BREAK = "Break Lock";

interface Choice {
  fleet: Fleet;
  lock: Lock;
}

/**
 * Breaks a row's lock, else the only one, else one that the user picks, after asking. A lock's row is redrawn as it
 * ages, and VS Code gives no row for a click that falls within a redraw.
 */
export function breakLockCommand(fleets: WorkspaceFleets, live: LiveSource): vscode.Disposable {
  return command("fleetState.breakLock", async (node?: RowNode) => {
    requireTrust("break a lock");
    await fleets.ready;
    const owner = fleets.all.find(({ id }) => id === node?.fleetId);
    const choice = owner && node?.row.lock ? { fleet: owner, lock: node.row.lock } : await pickLock(fleets.all, live);
    if (!choice) return;

    const { fleet, lock } = choice;
    const detail = `${visibleText(standingOf(lock))}.\n\n${breakingText(lock)}`;
    const question = inertText(`Break the lock ${lock.lock}?`);
    if ((await vscode.window.showWarningMessage(question, { modal: true, detail }, BREAK)) !== BREAK) return;
    if (!breakLock(fleet, lock)) void showInformation(`${lock.lock} was released meanwhile.`);
  });
}

async function pickLock(fleets: readonly Fleet[], live: LiveSource): Promise<Choice | undefined> {
  const lists = await Promise.all(fleets.map(({ id }) => live.locks(id)));
  const items = fleets.flatMap((fleet, index) =>
    (lists[index] ?? []).map((lock) => ({
      label: inertText(lock.lock),
      description: inertText(fleet.name),
      detail: inertText(standingOf(lock)),
      fleet,
      lock,
    })),
  );
  if (items.length > 1) return askChoice(items, { placeHolder: "Which lock?" });
  if (items.length === 0) void showInformation("Nothing is locked.");
  return items[0];
}

function standingOf(lock: Lock): string {
  return `Held by ${holderText(lock)} for ${lockAgeText(lock, Date.now())}: ${livenessText(lock)}`;
}
