import { basename, dirname, relative } from "node:path";
import * as vscode from "vscode";
import { isInside } from "../../base/real-path.js";
import { countOf } from "../../base/quantities.js";
import type { Fleet } from "../../fleet/fleet.js";
import { findLogs } from "../../log/find-logs.js";
import type { LogOptions } from "../../log/log-types.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";

/** What one view shows: a fleet's log, any file, or several merged. */
export interface LogSource {
  /** The files and folders that were chosen, from which it can be made again. */
  chosen: string[];
  label: string;
  description: string;
  /** The innermost folder that holds all its logs. */
  folder: string;
  /** Paths in payloads open only inside this. */
  root: string;
  options: LogOptions;
}

export function sourceOfFleet({ name, root, logFile, loaded }: Fleet): LogSource {
  return {
    chosen: [logFile],
    label: name,
    description: vscode.workspace.asRelativePath(logFile),
    folder: dirname(logFile),
    root,
    options: { paths: [logFile], root, mapping: loaded?.spec.events.map },
  };
}

export function sourceOfPaths(chosen: string[], fleets: WorkspaceFleets): LogSource {
  const isFleetLog = (path: string): boolean => fleets.all.some(({ logFile }) => logFile === path);
  // A fleet's log need not exist yet.
  const paths = [...new Set(chosen.flatMap((path) => (isFleetLog(path) ? [path] : findLogs(path))))];
  const [first = ""] = paths;
  const fleet = paths.length === 1 && fleets.all.find(({ logFile }) => logFile === first);
  if (fleet) return sourceOfFleet(fleet);

  const folder = commonFolder(paths);
  const [label, description] =
    paths.length === 1
      ? [basename(first), vscode.workspace.asRelativePath(first)]
      : [
          `${basename(folder)} (${countOf(paths.length, "log")})`,
          `${vscode.workspace.asRelativePath(folder)}, merged by time`,
        ];
  return { chosen, label, description, folder, root: fleets.owning(folder)?.root ?? folder, options: { paths } };
}

/** The name under which what a person chose for this source is remembered. */
export function keyOf({ chosen }: LogSource): string {
  return chosen.toSorted().join("\n");
}

export function nameIn({ folder }: LogSource, file: string): string {
  return isInside(folder, file) ? relative(folder, file) : file;
}

function commonFolder(paths: string[]): string {
  let folder = dirname(paths[0] ?? "");
  while (folder !== dirname(folder) && !paths.every((path) => isInside(folder, path))) folder = dirname(folder);
  return folder;
}
