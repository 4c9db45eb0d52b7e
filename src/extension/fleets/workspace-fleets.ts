import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { isInside } from "../../base/real-path.js";
import { searchForFleets } from "../../fleet/discover.js";
import type { Fleet } from "../../fleet/fleet.js";
import { askChoice } from "../ask.js";
import { inertText } from "../notify.js";
import { watchForFleets } from "./fleet-arrivals.js";

const GATHER_MS = 100;
/** However busy the workspace, searching it again takes a tenth of the time at most. */
const REST_FACTOR = 9;

/** The fleets of this window, kept up to date. */
export class WorkspaceFleets implements vscode.Disposable {
  all: readonly Fleet[] = [];
  /** Says which limit cut the last search short, if one did. */
  limit?: string;
  /** Settles when the first search has ended. */
  readonly ready: Promise<void>;
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires after the first search, and when a fleet comes or goes, or its spec is saved. */
  readonly onDidChange = this.changed.event;
  private readonly extraFolders = new Set<string>();
  private readonly owned: vscode.Disposable;
  private searches = Promise.resolve();
  private lastFound: unknown;
  private restUntil = 0;
  private due?: NodeJS.Timeout;

  constructor() {
    const specs = vscode.workspace.createFileSystemWatcher("**/*state-spec.json", true, false, true);
    const refresh = (): void => void this.refresh();
    const search = (): void => {
      this.due ??= setTimeout(refresh, Math.max(GATHER_MS, this.restUntil - performance.now()));
    };
    this.owned = vscode.Disposable.from(
      this.changed,
      specs,
      specs.onDidChange(refresh),
      watchForFleets({ fleets: () => this.all, isDue: () => this.due !== undefined, search }),
      vscode.workspace.onDidChangeWorkspaceFolders(refresh),
    );
    this.ready = this.refresh();
  }

  /** Searches again. Searches run one after another, so that an older one never overwrites a newer. */
  refresh(): Promise<void> {
    clearTimeout(this.due);
    this.due = undefined;
    const search = (): Promise<void> => this.search();
    this.searches = this.searches.then(search, search);
    return this.searches;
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
      label: inertText(fleet.name),
      description: inertText(vscode.workspace.asRelativePath(fleet.id)),
      fleet,
    }));
    return (await askChoice(items, { placeHolder: "Which fleet?" }))?.fleet;
  }

  dispose(): void {
    clearTimeout(this.due);
    this.owned.dispose();
  }

  private async search(): Promise<void> {
    const began = performance.now();
    const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
    const { fleets, limit } = await searchForFleets([...folders, ...this.extraFolders]);
    this.restUntil = performance.now() + (performance.now() - began) * REST_FACTOR;

    const found = [limit, fleets.map(({ id, logFile, loaded }) => [id, logFile, loaded?.text, loaded?.findings])];
    if (isDeepStrictEqual(found, this.lastFound)) return;
    this.lastFound = found;
    this.all = fleets;
    this.limit = limit;
    this.changed.fire();
  }
}
