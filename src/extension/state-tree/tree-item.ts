import { posix } from "node:path";
import * as vscode from "vscode";
import { visibleText } from "../../base/visible-text.js";
import type { Fleet } from "../../fleet/fleet.js";
import { isLinesFile } from "../../fleet/folder-names.js";
import type { Address, Place, Row } from "../../fleet/rows/row.js";
import { isSpecFile } from "../../spec/spec-file.js";
import { sectionsOf } from "../fleets/sections-of.js";
import { colourOf, meaningOf, rowUri } from "./row-marks.js";
import type { RowNode } from "./tree-provider.js";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

const VIEW_COMMANDS: Partial<Record<Address["kind"], string>> = {
  tasks: "fleetState.showTasks",
  transitions: "fleetState.openAsTaskBoard",
  knowledge: "fleetState.showKnowledge",
  conflict: "fleetState.showKnowledge",
  handoff: "fleetState.openHandoff",
  memory: "fleetState.showMemory",
};

export function treeItemOf(node: RowNode, fleet: Fleet | undefined): vscode.TreeItem {
  const { row } = node;
  const { address, mark } = row;
  const label = visibleText(row.label);
  const description = visibleText(row.facts.join(" · "));
  const spokenMark = mark && !description.includes(meaningOf(mark)) ? meaningOf(mark) : "";
  return {
    id: node.id,
    label,
    description,
    iconPath: iconOf(row),
    resourceUri: rowUri(row.icon === undefined && "path" in address ? posix.basename(address.path) : "row", mark),
    collapsibleState: row.children === undefined ? None : row.children === "shown" ? Expanded : Collapsed,
    command: row.place ? openCommand(row.place) : (viewCommand(node) ?? eventsCommand(node)),
    contextValue: contextOf(row, fleet),
    accessibilityInformation: { label: [label, description, spokenMark].filter(Boolean).join(", ") },
  };
}

/** A plain string is never read as Markdown. */
export function tooltipOf(lines: readonly string[]): string {
  return lines.map(visibleText).join("\n");
}

function iconOf({ icon, mark }: Row): vscode.ThemeIcon {
  if (icon === undefined) return vscode.ThemeIcon.File;
  const isColoured = mark === "error" || mark === "warning" || mark === "absent" || mark === "past";
  return new vscode.ThemeIcon(icon, isColoured ? colourOf(mark) : undefined);
}

/** Words for the `when` clauses of menus. */
function contextOf({ address, query, place, mark, isPast }: Row, fleet: Fleet | undefined): string {
  if (address.page) return "group";
  if (isPast) return `past-${address.kind}${query === undefined ? "" : " events"}`;
  const words = [address.kind, fleet?.loaded ? "spec" : "specless"];
  if (query !== undefined) words.push("events");
  if (address.kind === "file" && place && mark !== "absent") words.push("written");
  if (address.kind === "value" && mark !== "absent") words.push("json");
  if (address.kind === "fleet") words.push(...sectionsOf(fleet).map((section) => `has-${section}`));
  const isLines = (address.kind === "file" || address.kind === "log") && isLinesFile(address.path);
  if (isLines && mark !== "absent") words.push("lines");
  return words.join(" ");
}

/** VS Code's own commands carry their arguments with them, so a click works even as its row is being redrawn. */
function openCommand({ file, uri: other, line, column = 1, length = 0 }: Place): vscode.Command {
  const uri = other === undefined ? vscode.Uri.file(file) : vscode.Uri.parse(other);
  const selection =
    line === undefined ? undefined : new vscode.Range(line - 1, column - 1, line - 1, column - 1 + length);
  return isSpecFile(file)
    ? { title: "Open", command: "vscode.openWith", arguments: [uri, "default", { selection }] }
    : { title: "Open", command: "vscode.open", arguments: [uri, { selection }] };
}

function viewCommand({ fleetId, row: { address, request } }: RowNode): vscode.Command | undefined {
  const command = address.page ? undefined : VIEW_COMMANDS[address.kind];
  return command === undefined ? undefined : { title: "Open", command, arguments: [{ fleetId, ...request }] };
}

function eventsCommand({ fleetId, query, row: { event } }: RowNode): vscode.Command | undefined {
  if (query === undefined && !event) return undefined;
  return { title: "Show Events", command: "fleetState.showEvents", arguments: [{ fleetId, query, ...event }] };
}
