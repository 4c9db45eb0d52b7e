import { type Dirent, readdirSync, statSync } from "node:fs";
import { isAbsolute, join, posix, relative, sep } from "node:path";
import { isReallyInside } from "../../base/real-path.js";
import { orNothing } from "../../base/or-nothing.js";
import { segmentsOf } from "../../spec/rules/paths.js";
import { isSpecFile } from "../../spec/spec-file.js";
import { isToolFolder } from "../folder-names.js";
import { isLockFolder, isLockPath } from "../locks/lock-names.js";
import type { FleetOutline } from "../state/outline.js";
import { Scope } from "../state/scope.js";
import type { LogFacts, Use } from "./log-facts.js";

const MAX_LISTED_FILES = 50_000;
const MAX_FOLDER_DEPTH = 12;
const LEFTOVER = /(\.(tmp|temp|bak|swp|part|pid)|~)$|^(thumbs\.db|desktop\.ini)$/i;
/** Agents that write programs log those files too, and they are not the fleet's state. */
const SOURCE_CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cpp|cs|php|sh|s?css)$/i;

export interface StoredFiles {
  /** The state files on disk, relative to the root, with forward slashes. */
  files: string[];
  /** The log's reads and writes, each `path` now in the same form. Its file may be gone. */
  uses: Use[];
  notes: string[];
}

/** The files of a fleet that its tree would show, and those that its log names. No link leads out of the root. */
export function storedFiles(fleet: FleetOutline, logs: readonly string[], facts: LogFacts): StoredFiles {
  const logged = [...new Set([...facts.uses.values()].map(({ path }) => path))];
  const plain = new Map(logged.map((path) => [path, insideRoot(fleet.root, path)]));
  const named = [...plain.values()].flatMap((path) => (path && isState(path) ? path : []));
  const scope = new Scope(fleet, named);
  const logFiles = new Set([...logs, fleet.logFile].map((log) => insideRoot(fleet.root, log)));

  const files: string[] = [];
  const notes: string[] = [];
  for (const file of filesBelow(fleet.root, "", scope, MAX_FOLDER_DEPTH)) {
    if (logFiles.has(file) || (!isState(file) && scope.piecesOf(file).length === 0)) continue;
    if (files.push(file) < MAX_LISTED_FILES) continue;
    notes.push(`There are more than ${MAX_LISTED_FILES} files, so the first of them were taken as a sample.`);
    break;
  }

  const fileMeant = fileFinder(files);
  const uses = [...facts.uses.values()].flatMap((use) => {
    const own = plain.get(use.path);
    const path = own !== undefined && scope.piecesOf(own).length > 0 ? own : (fileMeant(own ?? use.path) ?? own);
    return path === undefined || logFiles.has(path) ? [] : { ...use, path };
  });
  return { files, uses, notes };
}

/** Whether a path could be a piece's, as opposed to a lock's, a tool's or a program's. */
export function isState(path: string): boolean {
  const name = posix.basename(path);
  if (name.startsWith(".") || LEFTOVER.test(name) || SOURCE_CODE.test(name) || isSpecFile(name)) return false;
  return !isLockPath(path) && !path.split("/").some(isToolFolder);
}

function insideRoot(root: string, path: string): string | undefined {
  if (/^[a-z][a-z\d+.-]+:/i.test(path)) return undefined;
  return segmentsOf(isAbsolute(path) ? relative(root, path).replaceAll(sep, "/") : path)?.join("/") || undefined;
}

/** A log may give a path from another machine, or a name without its folder. Either counts if one file fits. */
function fileFinder(files: readonly string[]): (logged: string) => string | undefined {
  const known = new Set(files);
  const byEnding = new Map<string, string | undefined>();
  for (const file of files) {
    for (const ending of endingsOf(file).slice(1)) byEnding.set(ending, byEnding.has(ending) ? undefined : file);
  }
  return (logged) => {
    if (known.has(logged)) return logged;
    const fromElsewhere = !segmentsOf(logged) && !logged.startsWith("..");
    return byEnding.get(logged) ?? (fromElsewhere ? endingsOf(logged).find((ending) => known.has(ending)) : undefined);
  };
}

function endingsOf(path: string): string[] {
  return path.split("/").map((_segment, index, segments) => segments.slice(index).join("/"));
}

function* filesBelow(root: string, folder: string, scope: Scope, depth: number): Iterable<string> {
  const folders: string[] = [];
  for (const entry of entriesOf(join(root, folder))) {
    const path = posix.join(folder, entry.name);
    const target = entry.isSymbolicLink() ? linkedInside(root, path) : entry;
    if (target?.isFile() && scope.file(path)) yield path;
    if (!target?.isDirectory() || isToolFolder(entry.name) || isLockFolder(entry.name) || isLockPath(path)) continue;
    const interest = scope.folder(path);
    // A link to a folder can form a loop, so only one that the spec or the log names is followed.
    if (interest === "named" || (interest && !entry.isSymbolicLink())) folders.push(path);
  }
  for (const path of depth > 0 ? folders : []) yield* filesBelow(root, path, scope, depth - 1);
}

function linkedInside(root: string, path: string): Pick<Dirent, "isFile" | "isDirectory"> | undefined {
  return isReallyInside(root, join(root, path)) ? orNothing(() => statSync(join(root, path))) : undefined;
}

function entriesOf(folder: string): Dirent[] {
  const entries = orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}
