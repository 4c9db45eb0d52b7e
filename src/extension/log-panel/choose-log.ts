import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { askChoice } from "../ask.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { inertText } from "../notify.js";
import { sourceOfFleet } from "./log-source.js";

const MAX_LISTED = 300;

/** An item without paths opens the file dialog. */
type Item = vscode.QuickPickItem & { paths?: string[] };

/** Asks for a fleet, a log of the workspace, or any files. Gives their paths. */
export async function askForLog(fleets: WorkspaceFleets): Promise<string[] | undefined> {
  const item = await askChoice(itemsOf(fleets), {
    placeHolder: "Which fleet or log?",
    matchOnDescription: true,
  });
  return item && (item.paths ?? browseForLogs());
}

export async function browseForLogs(): Promise<string[] | undefined> {
  const files = await vscode.window.showOpenDialog({
    title: "Open Logs",
    canSelectMany: true,
    filters: { "JSON Lines": ["jsonl", "ndjson", "gz"], "All files": ["*"] },
  });
  return files?.map(({ fsPath }) => fsPath);
}

async function itemsOf(fleets: WorkspaceFleets): Promise<Item[]> {
  const [files] = await Promise.all([
    vscode.workspace.findFiles(
      "**/*.{jsonl,ndjson,jsonl.gz,ndjson.gz}",
      "**/{node_modules,.git,.fleet}/**",
      MAX_LISTED,
    ),
    fleets.ready,
  ]);
  const sources = fleets.all.map(sourceOfFleet);
  const logs = files.map(({ fsPath }) => fsPath).filter((path) => !sources.some(({ chosen }) => chosen.includes(path)));
  return [
    separator("Fleets"),
    ...sources.map(({ label, chosen: [path = ""] }) => itemOf("organization", label, path, path)),
    separator("Other logs"),
    ...logs.sort().map((path) => itemOf("file", basename(path), dirname(path), path)),
    separator(""),
    { label: "$(folder-opened) Browse…", description: "several files are merged by time", alwaysShow: true },
  ];
}

function itemOf(icon: string, label: string, place: string, path: string): Item {
  const inWorkspace = vscode.workspace.asRelativePath(place);
  const isTop = vscode.workspace.workspaceFolders?.some(({ uri }) => uri.fsPath === inWorkspace);
  return {
    label: inertText(label),
    iconPath: new vscode.ThemeIcon(icon),
    description: isTop ? "" : inertText(inWorkspace),
    paths: [path],
  };
}

function separator(label: string): Item {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}
