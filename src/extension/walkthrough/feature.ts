import * as vscode from "vscode";
import { command, type Feature } from "../feature.js";

export const walkthrough: Feature = ({ context }) => {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#fleetState.firstFleet`);
  return [
    command("fleetState.getStarted", async () => {
      // VS Code reads extensions' walkthroughs only once a welcome page has opened, so the first call may show its own,
      // in a tab that would keep that title. Such a page is the kind of tab whose input the API does not know.
      await open();
      const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
      if (tab && tab.input === undefined) await vscode.window.tabGroups.close(tab);
      await open();
      // The steps open files, which would take the place of a preview.
      await vscode.commands.executeCommand("workbench.action.keepEditor");
    }),
  ];
};
