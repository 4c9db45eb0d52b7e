import * as vscode from "vscode";
import { isInside } from "../../base/real-path.js";
import { discoverFleets } from "../../fleet/discover.js";
import type { Fleet } from "../../fleet/fleet.js";

/** The fleets of this window, kept up to date. */
export class WorkspaceFleets implements vscode.Disposable {
  all: readonly Fleet[] = [];
  /** Settles when the first search has ended. */
  readonly ready: Promise<void>;
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when a fleet comes or goes, or its spec is saved. */
  readonly onDidChange = this.changed.event;
  private readonly extraFolders = new Set<string>();
  private readonly owned: vscode.Disposable;

  constructor() {
    const watcher = vscode.workspace.createFileSystemWatcher("**/*state-spec.json");
    const refresh = (): void => void this.refresh();
    this.owned = vscode.Disposable.from(
      this.changed,
      watcher,
      watcher.onDidCreate(refresh),
      watcher.onDidChange(refresh),
      watcher.onDidDelete(refresh),
      vscode.workspace.onDidChangeWorkspaceFolders(refresh),
    );
    this.ready = this.refresh();
  }

  async refresh(): Promise<void> {
    const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
    this.all = await discoverFleets([...folders, ...this.extraFolders]);
    this.changed.fire();
  }

  /** Also shows the fleets of a folder outside the workspace. */
  async include(folder: string): Promise<void> {
    this.extraFolders.add(folder);
    await this.refresh();
  }

  /** The fleet whose spec this is, or else the innermost one whose root holds the path. */
  owning(path: string): Fleet | undefined {
    const holders = this.all.filter((fleet) => isInside(fleet.root, path));
    return this.all.find((fleet) => fleet.id === path) ?? holders.sort((a, b) => b.root.length - a.root.length)[0];
  }

  /**
   * The fleet that a command is about: that of its argument (a file, or anything with a `fleetId`, such as a tree
   * row), else the only one that fits, else the one that the user picks.
   */
  async pick(argument?: unknown, fits: (fleet: Fleet) => boolean = () => true): Promise<Fleet | undefined> {
    await this.ready;
    const id =
      argument instanceof vscode.Uri ? argument.fsPath : (argument as { fleetId?: string } | undefined)?.fleetId;
    const named = id === undefined ? undefined : this.owning(id);
    if (named && fits(named)) return named;

    const candidates = this.all.filter(fits);
    if (candidates.length < 2) return candidates[0];
    const items = candidates.map((fleet) => ({
      label: fleet.name,
      description: vscode.workspace.asRelativePath(fleet.id),
      fleet,
    }));
    return (await vscode.window.showQuickPick(items, { placeHolder: "Which fleet?" }))?.fleet;
  }

  dispose(): void {
    this.owned.dispose();
  }
}
