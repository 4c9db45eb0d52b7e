import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { isSpecFile, loadSpec } from "../spec/spec-file.js";
import { type Fleet, fleetOfFolder, fleetOfSpec } from "./fleet.js";

const SKIPPED = new Set(["node_modules", ".git", ".fleet"]);
const MAX_DEPTH = 8;

/** The fleets under these folders, with or without a spec. */
export async function discoverFleets(folders: readonly string[]): Promise<Fleet[]> {
  const found = (await Promise.all(folders.map((folder) => fleetsUnder(folder, MAX_DEPTH)))).flat();
  const specified = new Set(found.filter((fleet) => fleet.loaded).map((fleet) => fleet.root));
  return found.filter((fleet) => fleet.loaded ?? !specified.has(fleet.root));
}

async function fleetsUnder(folder: string, depth: number): Promise<Fleet[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const fleets = entries
    .filter(({ name }) => isSpecFile(name))
    .map(({ name }) => fleetOfSpec(loadSpec(join(folder, name))));
  if (entries.some(({ name }) => name === "state.json" || name === "events.jsonl")) fleets.push(fleetOfFolder(folder));
  for (const entry of depth > 0 ? entries : []) {
    if (entry.isDirectory() && !SKIPPED.has(entry.name))
      fleets.push(...(await fleetsUnder(join(folder, entry.name), depth - 1)));
  }
  return fleets;
}
