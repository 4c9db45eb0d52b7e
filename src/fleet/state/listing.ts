import { type Dirent, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { countOf } from "../../base/quantities.js";
import { isInside, realPath } from "../../base/real-path.js";
import { codeOf, messageOf } from "../../base/refusal.js";
import { orNothing } from "../../base/or-nothing.js";
import { isToolFolder } from "../folder-names.js";
import { isLockPath } from "../locks/lock-names.js";
import { pathInRoot } from "./outline.js";
import type { Scope } from "./scope.js";
import type { Gap } from "./snapshot.js";

export const MAX_FILES = 100_000;
const MAX_FOLDERS = 10_000;

export interface ListedFile {
  path: string;
  /** Differs from `path` only for a symbolic link, whose head and lock lie beside its target. */
  target: string;
  hasHead: boolean;
}

/** The names under a root that are in scope. The root itself is the folder `""`. */
export interface Listing {
  folders: string[];
  files: ListedFile[];
  locks: string[];
  gaps: Gap[];
}

/** Lists breadth first, so that a limit cuts what lies deepest. It follows no link out of the root. */
export function listFleet(root: string, scope: Scope): Listing {
  const listing: Listing = { folders: [""], files: [], locks: [], gaps: [] };
  const realRoot = realPath(root);
  const linkedFolders = new Set<string>();
  let unlisted = 0;

  /** Where a link leads, relative to the root, unless that is outside it or in a circle. */
  const follow = (path: string): string | undefined => {
    const target = realPath(join(root, path));
    if (isInside(target, realPath(join(root, path, "..")))) return undefined;
    if (isInside(realRoot, target)) return pathInRoot(realRoot, target);
    const message = `${path} is a link to ${target}, which is outside the fleet's root. It is not read.`;
    listing.gaps.push({ path, summary: "leaves the root", message });
    return undefined;
  };

  const add = (entry: Dirent, path: string, siblings: ReadonlySet<string>): void => {
    const isLink = entry.isSymbolicLink();
    const isFolder = isLink ? orNothing(() => statSync(join(root, path)))?.isDirectory() : entry.isDirectory();
    const interest = isFolder ? scope.folder(path) : scope.file(path);
    if (interest !== "named" && isLockPath(path)) return void listing.locks.push(path);
    if (!interest || (interest !== "named" && isFolder && isToolFolder(entry.name))) return;

    const isFull = isFolder ? listing.folders.length > MAX_FOLDERS : listing.files.length >= MAX_FILES;
    if (isFull && interest !== "named") return void unlisted++;
    const target = isLink ? follow(path) : path;
    if (target === undefined) return;
    // Links that lead to each other would otherwise be followed round and round.
    if (isFolder && isLink && linkedFolders.size === linkedFolders.add(target).size && interest !== "named") return;
    if (isFolder) return void listing.folders.push(path);
    listing.files.push({ path, target, hasHead: isLink || siblings.has(`.${entry.name}.head`) });
    if (isLink) listing.locks.push(`${target}.lock`);
  };

  for (const folder of listing.folders) {
    const all = entriesOf(root, folder, listing.gaps);
    const entries = scope.isForLocksAlone(folder) ? all.filter(({ name }) => name.endsWith(".lock")) : all;
    const hidden = new Set(entries.map(({ name }) => name).filter((name) => name.startsWith(".")));
    for (const entry of entries) add(entry, folder ? `${folder}/${entry.name}` : entry.name, hidden);
  }
  if (unlisted > 0) {
    const limits = `${countOf(MAX_FILES, "file")} and ${countOf(MAX_FOLDERS, "folder")}`;
    const summary = `${countOf(unlisted, "more entry", "more entries")} not shown`;
    listing.gaps.push({ path: "", summary, message: `The tree shows at most ${limits} of one fleet.` });
  }
  return { ...listing, locks: [...new Set(listing.locks)].sort() };
}

function entriesOf(root: string, folder: string, gaps: Gap[]): Dirent[] {
  try {
    return readdirSync(join(root, folder), { withFileTypes: true });
  } catch (error) {
    if (codeOf(error) !== "ENOENT") gaps.push({ path: folder, summary: "cannot be read", message: messageOf(error) });
    return [];
  }
}
