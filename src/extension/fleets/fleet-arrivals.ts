import { stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { isInside } from "../../base/real-path.js";
import type { Fleet } from "../../fleet/fleet.js";
import { couldBeSign } from "../../fleet/fleet-signs.js";
import { isToolFolder } from "../../fleet/folder-names.js";
import { isLockPath } from "../../fleet/locks/lock-names.js";
import { isSpecFile } from "../../spec/spec-file.js";

export interface ArrivalListener {
  fleets: () => readonly Fleet[];
  /** Whether a search is due already, which makes further news needless. */
  isDue: () => boolean;
  search: () => void;
}

/** Asks for a search when a fleet may have come or gone. It listens to the watcher that VS Code runs in any case. */
export function watchForFleets({ fleets, isDue, search }: ArrivalListener): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher("**");
  const isNews = (uri: vscode.Uri): boolean =>
    !isDue() && !vscode.workspace.asRelativePath(uri).split("/").some(isToolFolder) && !isLockPath(basename(uri.path));
  const isSign = (path: string): boolean => couldBeSign(basename(path));
  // Each commit replaces a file, so a known fleet's own files come and go all the time.
  const isKnown = (path: string): boolean =>
    fleets().some(
      ({ root, logFile, loaded }) => logFile === path || (root === dirname(path) && (loaded ?? path.endsWith(".json"))),
    );

  const written = ({ fsPath }: vscode.Uri): boolean => isSpecFile(fsPath) || (isSign(fsPath) && !isKnown(fsPath));
  // A folder that is moved in, or filled at once, is reported without its files.
  const created = async (uri: vscode.Uri): Promise<boolean> =>
    written(uri) || ((await stat(uri.fsPath).catch(() => undefined))?.isDirectory() ?? false);
  const deleted = ({ fsPath }: vscode.Uri): boolean =>
    isSign(fsPath) || fleets().some(({ id, logFile }) => isInside(fsPath, id) || isInside(fsPath, logFile));
  const changed = (uri: vscode.Uri): boolean =>
    isSign(uri.fsPath) && !fleets().some(({ root }) => isInside(root, uri.fsPath));

  const when = (matters: (uri: vscode.Uri) => boolean | Promise<boolean>) => async (uri: vscode.Uri) => {
    if (isNews(uri) && (await matters(uri))) search();
  };
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(when(created)),
    watcher.onDidChange(when(changed)),
    watcher.onDidDelete(when(deleted)),
  );
}
