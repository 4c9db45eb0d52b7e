import * as vscode from "vscode";
import { command, type Feature } from "../feature.js";

export const walkthrough: Feature = ({ context }) => {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#fleetState.firstFleet`);
  return [
    command("fleetState.getStarted", async () => {
      // VS Code reads extensions' walkthroughs only once a welcome page has opened, so the first call may show its own.
      await open();
      await open();
    }),
  ];
};
