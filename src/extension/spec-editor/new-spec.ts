import * as vscode from "vscode";
import { isSpecFile } from "../../spec/spec-file.js";
import { templates, writeTemplate } from "../../spec/templates/templates.js";
import { askChoice } from "../ask.js";
import { requireTrust } from "../feature.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { inertText, showInformation } from "../notify.js";
import { contentOf, FORMS, show } from "./tabs.js";

const FROM_FLEET = {
  label: "A fleet that already runs",
  detail: "Drafts the spec from its state files and its log.",
  template: undefined,
};

/** Writes a spec from a template that the user picks, and opens its forms. */
export async function newSpec(fleets: WorkspaceFleets, argument?: unknown): Promise<void> {
  requireTrust("create a spec");
  const items = templates.map((template) => ({ label: template.title, detail: template.description, template }));
  const picked = await askChoice([...items, FROM_FLEET], {
    title: "New State Spec",
    placeHolder: "Start from what?",
    matchOnDetail: true,
  });
  if (!picked) return;
  if (!picked.template) return vscode.commands.executeCommand("fleetState.draftSpec", argument);
  const folder = argument instanceof vscode.Uri ? argument : await pickFolder(fleets);
  if (!folder) return;

  const spec = vscode.Uri.file(writeTemplate(picked.template, folder.fsPath).specFile);
  await show(FORMS, spec);
  await (vscode.workspace.getWorkspaceFolder(spec) ? fleets.refresh() : fleets.include(folder.fsPath));
}

/** The workspace's only folder if it has no spec yet, and otherwise the one that the user picks. */
async function pickFolder(fleets: WorkspaceFleets): Promise<vscode.Uri | undefined> {
  await fleets.ready;
  const all = vscode.workspace.workspaceFolders ?? [];
  const specs = new Set(fleets.all.map(({ loaded }) => loaded?.file));
  const free = all.filter(({ uri }) => !specs.has(vscode.Uri.joinPath(uri, "state-spec.json").fsPath));
  if (all.length === 1 && free[0]) return free[0].uri;

  if (free.length > 0) {
    const items = [
      ...free.map(({ name, uri }) => ({ label: inertText(name), uri })),
      { label: "Another folder…", uri: undefined },
    ];
    const picked = await askChoice(items, {
      title: "New State Spec",
      placeHolder: "In which folder?",
    });
    if (!picked || picked.uri) return picked?.uri;
  }
  const chosen = await vscode.window.showOpenDialog({
    title: "Folder for the New State Spec",
    openLabel: "Create Spec Here",
    canSelectFiles: false,
    canSelectFolders: true,
    defaultUri: all[0]?.uri,
  });
  return chosen?.[0];
}

/** The spec that a command is about: its argument's, else the one in front, else a fleet's. With none, it offers to make one. */
export async function specFor(fleets: WorkspaceFleets, argument: unknown): Promise<vscode.Uri | undefined> {
  const named = argument ?? contentOf(vscode.window.tabGroups.activeTabGroup.activeTab)?.uri;
  if (named instanceof vscode.Uri && isSpecFile(named.fsPath)) return named;

  await fleets.ready;
  const { fleetId } = (argument ?? {}) as { fleetId?: string };
  const own = fleetId === undefined ? undefined : fleets.owning(fleetId);
  if (own ? own.loaded : fleets.all.some(({ loaded }) => loaded)) {
    const fleet = await fleets.pick(argument, ({ loaded }) => loaded !== undefined);
    return fleet && vscode.Uri.file(fleet.id);
  }
  void showInformation(`${own?.name ?? "This workspace"} has no state spec yet.`, "New State Spec").then(
    (action) => action && vscode.commands.executeCommand("fleetState.newSpec", own && vscode.Uri.file(own.root)),
  );
  return undefined;
}
