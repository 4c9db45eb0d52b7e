import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import { command } from "../feature.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { showInformation } from "../notify.js";
import type { LiveSource } from "./live-source.js";
import type { RowNode } from "./tree-provider.js";

export function rowCommands(fleets: WorkspaceFleets, live: LiveSource): vscode.Disposable[] {
  return [
    command("fleetState.copyValue", async ({ fleetId, row: { address } }: RowNode) => {
      const text = address.kind === "value" ? await live.valueText(fleetId, address.path, address.keys) : undefined;
      if (text === undefined) throw new Refusal("That value is no longer in the file.");
      await vscode.env.clipboard.writeText(text);
    }),

    command("fleetState.revealInExplorer", ({ row: { place } }: RowNode) => {
      return place && vscode.commands.executeCommand("revealInExplorer", vscode.Uri.file(place.file));
    }),

    command("fleetState.addFolder", async () => {
      const options = { canSelectFolders: true, canSelectFiles: false, title: "Show the Fleets of a Folder" };
      const [folder] = (await vscode.window.showOpenDialog(options)) ?? [];
      if (!folder) return;
      const before = fleets.all.length;
      await fleets.include(folder.fsPath);
      if (fleets.all.length > before) return;
      void showInformation(`${folder.fsPath} holds no further spec, state.json or event log.`);
    }),
  ];
}
