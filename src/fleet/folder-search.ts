import { opendir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { FolderContents } from "./fleet-signs.js";
import { isToolFolder, isToolMarker } from "./folder-names.js";

const MAX_SEARCH_DEPTH = 10;
export const MAX_SEARCHED_FOLDERS = 20_000;
/** A folder with more entries is bulk data: past them, only the usual names are looked for. */
const MAX_ENTRIES = 10_000;
const USUAL_NAMES = ["state-spec.json", "state.json", "events.jsonl"];
/** As many as Node has threads for the file system, less one for everybody else. */
const AT_ONCE = 3;

/**
 * Visits the folders under `top`, nearest first, in small asynchronous steps. It enters no tool's folder and follows
 * no link to a folder. Gives whether it stayed within its limit.
 */
export async function searchFolders(top: string, visit: (folder: FolderContents) => Promise<void>): Promise<boolean> {
  let level = [top];
  let left = MAX_SEARCHED_FOLDERS;
  let isWhole = true;
  for (let depth = 0; depth <= MAX_SEARCH_DEPTH && level.length > 0; depth++) {
    const queue = level.values();
    const found: string[][] = [];
    left -= level.length;
    const work = async (): Promise<void> => {
      for (const path of queue) {
        const contents = await contentsOf(path);
        if (depth > 0 && [...contents.files, ...contents.folders].some(isToolMarker)) continue;
        await visit(contents);
        found.push(contents.folders.filter((name) => !isToolFolder(name)).map((name) => join(path, name)));
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    // What a limit cuts is the children of the widest folders, which are the least likely to be fleets.
    const next = found.sort((a, b) => a.length - b.length).flat();
    isWhole &&= next.length <= left;
    level = next.slice(0, left);
  }
  return isWhole;
}

async function contentsOf(path: string): Promise<FolderContents> {
  const contents: FolderContents = { path, files: [], folders: [] };
  let seen = 0;
  try {
    for await (const entry of await opendir(path, { bufferSize: 256 })) {
      if (entry.isDirectory()) contents.folders.push(entry.name);
      else if (entry.isFile() || (await leadsToFile(path, entry.name))) contents.files.push(entry.name);
      if (++seen < MAX_ENTRIES) continue;
      for (const name of USUAL_NAMES) if (await leadsToFile(path, name)) contents.files.push(name);
      break;
    }
  } catch {
    // A folder that cannot be read holds no fleet that could be shown.
  }
  return { ...contents, files: [...new Set(contents.files)] };
}

async function leadsToFile(folder: string, name: string): Promise<boolean> {
  return (await stat(join(folder, name)).catch(() => undefined))?.isFile() ?? false;
}
