import * as vscode from "vscode";
import { command, type Feature, type Host } from "../feature.js";
import { pickWithSection } from "../fleets/sections-of.js";
import { breakLockCommand } from "./break-lock-command.js";
import { LiveSource } from "./live-source.js";
import { updateMenus } from "./menu-context.js";
import { namesakes } from "./namesakes.js";
import { ParseProblems } from "./parse-problems.js";
import { rowCommands } from "./row-commands.js";
import { showRowMarks } from "./row-marks.js";
import type { ExtensibleTree } from "./state-source.js";
import { createStatusItem, updateStatusItem } from "./status-item.js";
import { StateTreeProvider } from "./tree-provider.js";

const VIEW = "fleetState.state";
/** Ages grow and marks fade with no change on disk. */
const TICK_MS = 1000;

const shared = new WeakMap<Host["fleets"], { provider: StateTreeProvider; live: LiveSource }>();

/** The window's tree, for any feature that is listed after `stateTree`. */
export function treeOf({ fleets }: Host): ExtensibleTree {
  const provider = shared.get(fleets)?.provider;
  if (!provider) throw new Error("A feature that uses the state tree must be listed after it.");
  return provider;
}

/** The logs of a fleet that hold task transitions, relative to its root. */
export function transitionLogsOf({ fleets }: Host, fleetId: string): string[] {
  return shared.get(fleets)?.live.summaries.get(fleetId)?.transitionLogs ?? [];
}

/** The tree of each fleet's state, the status-bar item, and corrupt state files in Problems. */
export const stateTree: Feature = ({ fleets }) => {
  const live = new LiveSource();
  const provider = new StateTreeProvider(fleets, live);
  shared.set(fleets, { provider, live });
  const view = vscode.window.createTreeView(VIEW, { treeDataProvider: provider, showCollapseAll: true });
  const status = createStatusItem();
  const problems = new ParseProblems();
  let tick: NodeJS.Timeout | undefined;

  const showChange = (fleetId?: string): void => {
    provider.invalidate(fleetId);
    updateStatusItem(status, fleets.all, live.summaries);
    problems.update(live.summaries.values());
    updateMenus(fleets.all, [...live.summaries.values()]);
  };
  const keepTime = (): void => {
    clearInterval(tick);
    if (view.visible && fleets.all.length > 0) tick = setInterval(() => provider.invalidate(), TICK_MS);
    provider.setVisible(view.visible);
  };
  const followFleets = (): void => {
    live.follow(fleets.all);
    view.message = fleets.limit && `${fleets.limit} Add Folder, in the … menu, shows others.`;
    keepTime();
    showChange();
  };
  const showState = async (subject?: { fleetId?: string }): Promise<void> => {
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    const root = subject?.fleetId === undefined ? undefined : await provider.rootOf(subject.fleetId);
    if (root) await view.reveal(root, { select: false, expand: true });
  };
  const showPhase = async (subject?: { fleetId?: string }): Promise<void> => {
    const fleet = await pickWithSection(fleets, "phases", subject);
    if (!fleet) return;
    await showState({ fleetId: fleet.id });
    const root = await provider.rootOf(fleet.id);
    const row = root && (await provider.getChildren(root)).find(({ row }) => row.address.kind === "phase");
    if (row) await view.reveal(row, { expand: true, focus: true });
  };

  return [
    live,
    provider,
    view,
    status,
    problems,
    showRowMarks(),
    provider.addDecorator(namesakes(fleets)),
    new vscode.Disposable(() => clearInterval(tick)),
    fleets.onDidChange(followFleets),
    live.onDidChange(showChange),
    view.onDidChangeVisibility(keepTime),
    command("fleetState.showState", showState),
    command("fleetState.showPhase", showPhase),
    command("fleetState.refresh", async () => {
      await fleets.refresh();
      followFleets();
      await live.refresh();
    }),
    breakLockCommand(fleets, live),
    ...rowCommands(fleets, live),
  ];
};
