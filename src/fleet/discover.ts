import { stat } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { isInside } from "../base/real-path.js";
import { messageOf } from "../base/refusal.js";
import { isSpecFile, type LoadedSpec, loadSpec } from "../spec/spec-file.js";
import { type Fleet, fleetOfFolder, fleetOfSpec } from "./fleet.js";
import { type Signs, signsOf } from "./fleet-signs.js";
import { isRunName, isRunsFolder } from "./folder-names.js";
import { MAX_SEARCHED_FOLDERS, searchFolders } from "./folder-search.js";
import { outlineOf, pathInRoot } from "./state/outline.js";
import { Scope } from "./state/scope.js";

export const MAX_FLEETS = 50;

export interface Discovery {
  /** Those with a spec first, and then the nearest. */
  fleets: Fleet[];
  /** Says which limit cut the search short, if one did. */
  limit?: string;
}

/** The fleets under these folders, with or without a spec. */
export async function discoverFleets(folders: readonly string[]): Promise<Fleet[]> {
  return (await searchForFleets(folders)).fleets;
}

export async function searchForFleets(folders: readonly string[]): Promise<Discovery> {
  const specs = new Set<string>();
  const signed = new Map<string, Signs>();
  let limit: string | undefined;
  for (const top of new Set(folders)) {
    const isWhole = await searchFolders(top, async (contents) => {
      for (const name of contents.files.filter(isSpecFile)) specs.add(join(contents.path, name));
      const signs = await signsOf(contents);
      // A folder that someone chose to open is given the benefit of the doubt.
      signs.isFleet ||= contents.path === top && contents.files.includes("state.json");
      if (signs.isFleet || signs.hasState) signed.set(contents.path, signs);
    });
    if (!isWhole) limit = `Only the nearest ${MAX_SEARCHED_FOLDERS.toLocaleString("en-US")} folders were searched.`;
  }

  // The limit is for what turns up unasked: the top of each folder always shows.
  const fleets: Fleet[] = [];
  let unshown = 0;
  const hasRoom = (folder: string): boolean => fleets.length < MAX_FLEETS || folders.includes(folder);
  for (const file of [...specs].sort(nearestFirst)) {
    if (hasRoom(dirname(file))) fleets.push(fleetOfSpec(readableSpec(file)));
    else unshown++;
  }
  const covers = fleets.map(coverageOf);
  for (const [root, logs] of [...rootsOf(signed, folders)].sort(([a], [b]) => nearestFirst(a, b))) {
    if (covers.some((covered) => covered(root, logs))) continue;
    const fleet = hasRoom(root) ? fleetOfFolder(root, await newestOf(root, logs)) : undefined;
    if (fleet) fleets.push(fleet);
    if (fleet) covers.push(coverageOf(fleet));
    else unshown++;
  }
  return { fleets, limit: unshown > 0 ? `Showing ${fleets.length} of ${fleets.length + unshown} fleets.` : limit };
}

/** The roots of the fleets with no spec, each with its logs. The folders of a fleet's runs and logs are part of it. */
function rootsOf(signed: Map<string, Signs>, tops: readonly string[]): Map<string, string[]> {
  const roots = new Map<string, string[]>();
  const above = (folder: string): string => (tops.includes(folder) ? folder : dirname(folder));
  for (const [folder, { log, hasState, isFleet }] of signed) {
    if (!isFleet) continue;
    let root = folder;
    if (isRunsFolder(basename(above(root))) || isRunName(basename(root))) root = above(root);
    const holdsOnlyLogs = root === folder && !hasState && /^\.?(logs?|events)$/i.test(basename(root));
    if (isRunsFolder(basename(root)) || holdsOnlyLogs) root = above(root);
    const logs = roots.get(root) ?? [];
    if (log !== undefined) logs.push(join(folder, log));
    roots.set(root, logs);
  }
  return roots;
}

/** Whether a folder that looks like a fleet is only a part of this one. */
function coverageOf(fleet: Fleet): (root: string, logs: string[]) => boolean {
  const scope = new Scope(outlineOf(fleet));
  return (root, logs) =>
    root === fleet.root ||
    logs.includes(fleet.logFile) ||
    (isInside(fleet.root, root) && scope.file(pathInRoot(fleet.root, join(root, "state.json"))) !== undefined);
}

/** The log in the root itself, or else the one that was written last. */
async function newestOf(root: string, logs: string[]): Promise<string | undefined> {
  let newest = logs.find((log) => dirname(log) === root);
  let latest = -Infinity;
  for (const log of newest === undefined ? logs.toSorted() : []) {
    const modified = (await stat(log).catch(() => undefined))?.mtimeMs ?? 0;
    if (modified >= latest) [newest, latest] = [log, modified];
  }
  return newest;
}

/** A spec that cannot be read is still a fleet's, and shows with the reason as its one finding. */
function readableSpec(file: string): LoadedSpec {
  try {
    return loadSpec(file);
  } catch (error) {
    const empty = loadSpec(file, "");
    return { ...empty, findings: empty.findings.map((finding) => ({ ...finding, message: messageOf(error) })) };
  }
}

function nearestFirst(a: string, b: string): number {
  return a.split(sep).length - b.split(sep).length || a.localeCompare(b, "en", { numeric: true });
}
