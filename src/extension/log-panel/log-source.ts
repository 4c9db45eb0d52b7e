import { statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import * as vscode from "vscode";
import { countOf } from "../../base/quantities.js";
import { isInside } from "../../base/real-path.js";
import type { Fleet } from "../../fleet/fleet.js";
import { isRunName } from "../../fleet/folder-names.js";
import { segmentsOf } from "../../log/find-logs.js";
import type { LogOptions } from "../../log/log-types.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";

/** What one view shows: a fleet's log, any file, or several merged. */
export interface LogSource {
  /** Files, which need not exist, and folders, which stand for the logs in them. */
  chosen: string[];
  label: string;
  description: string;
  merged: boolean;
  /** The innermost folder that holds all its logs. */
  folder: string;
  /** Paths in payloads open only inside this. */
  root: string;
  options: Omit<LogOptions, "paths">;
}

export function sourceOfFleet({ name, root, logFile, loaded }: Fleet): LogSource {
  // With no spec, a log below the root is one of several, kept by run or by agent.
  if (!loaded && dirname(logFile) !== root) {
    const [top = ""] = relative(root, logFile).split(sep);
    return { ...mergedSource([isRunName(top) ? root : join(root, top)]), label: name, root };
  }
  return { ...fileSource(logFile), label: name, root, options: { root, mapping: loaded?.spec.events.map } };
}

export function sourceOfPaths(chosen: string[], fleets: WorkspaceFleets): LogSource {
  const [first = ""] = chosen;
  const ofFleet = fleets.all.map(sourceOfFleet).find((source) => chosen.length === 1 && source.chosen[0] === first);
  if (ofFleet) return ofFleet;
  const source = chosen.length === 1 && !isFolder(first) ? fileSource(first) : mergedSource(chosen);
  return { ...source, root: fleets.owning(source.folder)?.root ?? source.folder };
}

/** The first of these fleets that has the file as its log, or as an archived segment of it. */
export function fleetLogging(file: string, fleets: readonly Fleet[]): Fleet | undefined {
  return fleets.find(({ logFile, root }) => segmentsOf(logFile, root).includes(file));
}

/** The name under which what a person chose for this source is remembered. */
export function keyOf({ chosen }: LogSource): string {
  return chosen.toSorted().join("\n");
}

export function nameIn({ folder }: LogSource, file: string): string {
  return isInside(folder, file) ? relative(folder, file) : file;
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function fileSource(file: string): Omit<LogSource, "root"> {
  const description = vscode.workspace.asRelativePath(file);
  return { chosen: [file], label: basename(file), description, merged: false, folder: dirname(file), options: {} };
}

function mergedSource(chosen: string[]): Omit<LogSource, "root"> {
  const [first = ""] = chosen;
  let folder = isFolder(first) ? first : dirname(first);
  while (folder !== dirname(folder) && !chosen.every((path) => isInside(folder, path))) folder = dirname(folder);
  const label = `${basename(folder)} (${chosen.some(isFolder) ? "merged" : countOf(chosen.length, "log")})`;
  return { chosen, label, description: vscode.workspace.asRelativePath(folder), merged: true, folder, options: {} };
}
