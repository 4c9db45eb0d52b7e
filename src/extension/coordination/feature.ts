import { resolve } from "node:path";
import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import type { Fleet } from "../../fleet/fleet.js";
import type { Tab } from "../../fleet/views/knowledge/knowledge-types.js";
import { isLogName } from "../../log/find-logs.js";
import { command, type Feature } from "../feature.js";
import { pickWithSection, sectionsOf } from "../fleets/sections-of.js";
import { type Argument, requestOf } from "../row-request.js";
import { transitionLogsOf } from "../state-tree/feature.js";
import { BoardPanel } from "./board-panel.js";
import { HandoffFiles, type HandoffRequest } from "./handoff-files.js";
import { KnowledgePanel } from "./knowledge-panel.js";
import { PanelSet } from "./panel-set.js";

interface KnowledgeRequest {
  tab?: Tab;
  subject?: string;
  predicate?: string;
}

/** The task board, the knowledge graph, and the packets of handoffs. */
export const coordination: Feature = (host) => {
  const { fleets } = host;
  const boards = new PanelSet(host, "fleetState.tasks", "Tasks", BoardPanel);
  const graphs = new PanelSet(host, "fleetState.knowledge", "Knowledge", KnowledgePanel);
  const handoffs = new HandoffFiles(fleets);

  async function showTasks(argument?: unknown): Promise<void> {
    await fleets.ready;
    const hasOwn = (fleet: Fleet): boolean => sectionsOf(fleet).includes("tasks");
    const hasBoard = (fleet: Fleet): boolean => hasOwn(fleet) || transitionLogsOf(host, fleet.id).length > 0;
    const fleet = await (fleets.all.some(hasBoard)
      ? fleets.pick(argument, hasBoard)
      : pickWithSection(fleets, "tasks", argument));
    if (!fleet) return;
    boards.show(
      hasOwn(fleet) ? { fleetId: fleet.id } : { file: resolve(fleet.root, transitionLogsOf(host, fleet.id)[0]!) },
    );
  }

  async function openAsTaskBoard(argument: vscode.Uri | Argument<{ file?: string }>): Promise<void> {
    await fleets.ready;
    const file = argument instanceof vscode.Uri ? argument.fsPath : argument ? logOf(argument) : await chosenLog();
    if (file === undefined) return;
    // A fleet's own board knows more than its log does.
    const owner = fleets.all.find((fleet) => fleet.logFile === file && sectionsOf(fleet).includes("tasks"));
    boards.show(owner ? { fleetId: owner.id } : { file });
  }

  function logOf({ fleetId, file, row }: NonNullable<Argument<{ file?: string }>>): string {
    const path = row && "path" in row.address ? row.address.path : file;
    if (path === undefined) throw new Refusal("Choose a .jsonl file to draw a board from.");
    return resolve(fleets.all.find(({ id }) => id === fleetId)?.root ?? "", path);
  }

  async function showKnowledge(argument: Argument<KnowledgeRequest>): Promise<void> {
    const fleet = await pickWithSection(fleets, "knowledge", argument);
    const { tab, subject, predicate } = requestOf(argument);
    const panel = fleet && graphs.show({ fleetId: fleet.id });
    if (tab) panel?.goTo(tab, subject === undefined || predicate === undefined ? undefined : { subject, predicate });
  }

  return [
    boards,
    graphs,
    handoffs,
    command("fleetState.showTasks", showTasks),
    command("fleetState.openAsTaskBoard", openAsTaskBoard),
    command("fleetState.showKnowledge", showKnowledge),
    command("fleetState.openHandoff", (argument: Argument<HandoffRequest>) =>
      handoffs.show(requestOf(argument), "json"),
    ),
    command("fleetState.openHandoffText", (argument: Argument<HandoffRequest>) =>
      handoffs.show(requestOf(argument), "txt"),
    ),
  ];
};

/** The log in the active tab, or else one that the person browses for. */
async function chosenLog(): Promise<string | undefined> {
  const { uri } = (vscode.window.tabGroups.activeTabGroup.activeTab?.input ?? {}) as { uri?: vscode.Uri };
  if (uri?.scheme === "file" && isLogName(uri.fsPath)) return uri.fsPath;
  const options = { title: "Draw a Task Board from a Log", filters: { Logs: ["jsonl", "ndjson", "gz"] } };
  return (await vscode.window.showOpenDialog(options))?.[0]?.fsPath;
}
