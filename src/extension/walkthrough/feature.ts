import * as vscode from "vscode";
import { command, type Feature } from "../feature.js";

export const walkthrough: Feature = ({ context }) => [
  command("fleetState.getStarted", () =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#fleetState.firstFleet`),
  ),
];
