import * as vscode from "vscode";
import { command, type Feature } from "../feature.js";
import { breakLockCommand } from "./break-lock-command.js";
import { LiveSource } from "./live-source.js";
import { rowCommands } from "./row-commands.js";
import { showRowMarks } from "./row-marks.js";
import { StateProblems } from "./state-problems.js";
import { createStatusItem, updateStatusItem } from "./status-item.js";
import { StateTreeProvider } from "./tree-provider.js";

const VIEW = "fleetState.state";
/** Ages grow and marks fade with no change on disk. */
const TICK_MS = 1000;

/** The tree of each fleet's state, the status-bar item, and corrupt state files in Problems. */
export const stateTree: Feature = ({ fleets }) => {
  const live = new LiveSource();
  const provider = new StateTreeProvider(fleets, live);
  const view = vscode.window.createTreeView(VIEW, { treeDataProvider: provider, showCollapseAll: true });
  const status = createStatusItem();
  const problems = new StateProblems();
  let tick: NodeJS.Timeout | undefined;

  const showChange = (fleetId?: string): void => {
    provider.invalidate(fleetId);
    updateStatusItem(status, fleets.all, live.summaries);
    problems.update(live.summaries.values());
  };
  const keepTime = (): void => {
    clearInterval(tick);
    if (view.visible && fleets.all.length > 0) tick = setInterval(() => provider.invalidate(), TICK_MS);
    provider.setVisible(view.visible);
  };
  const followFleets = (): void => {
    live.follow(fleets.all);
    view.message = fleets.limit && `${fleets.limit} Add Folder, in the … menu, shows others.`;
    void vscode.commands.executeCommand("setContext", "fleetState.fleets", fleets.all.length > 0 ? "some" : "none");
    keepTime();
    showChange();
  };

  return [
    live,
    provider,
    view,
    status,
    problems,
    showRowMarks(),
    new vscode.Disposable(() => clearInterval(tick)),
    fleets.onDidChange(followFleets),
    live.onDidChange(showChange),
    view.onDidChangeVisibility(keepTime),
    command("fleetState.showState", () => vscode.commands.executeCommand(`${VIEW}.focus`)),
    command("fleetState.refresh", async () => {
      await fleets.refresh();
      followFleets();
      await live.refresh();
    }),
    breakLockCommand(fleets, live),
    ...rowCommands(fleets, live),
  ];
};
