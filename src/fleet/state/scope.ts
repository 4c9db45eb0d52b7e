import { posix } from "node:path";
import { expandTemplate, matchTemplate } from "../../runtime/typescript/path-template.js";
import { TASKS_PIECE } from "../../runtime/typescript/tasks-settings.js";
import { isLinesFile, isResultsFolder, isRunName, isRunsFolder, isStateFile } from "../folder-names.js";
import { isLockFolder } from "../locks/lock-names.js";
import { type FleetOutline, pathInRoot, type PieceOutline } from "./outline.js";
import type { PieceInFile } from "./snapshot.js";

/** `named`: the spec or the log gives this very path, so no limit may hide it. */
export type Interest = "named" | "wanted" | undefined;

const CONFIGURATION =
  /^(package(-lock)?|npm-shrinkwrap|[jt]sconfig(\..+)?|composer|deno|biome|turbo|nx|lerna|vercel|renovate|pyrightconfig|langgraph|.*credentials?|.*secrets?|(.+\.)?(config|schema|state-spec))\.json$/i;
const SHARED_FOLDER = /^(state|tasks|queue|handoffs|inbox|outbox|checkpoints)$/i;

/** Which paths under a root are the fleet's state. The root is often a whole project, of which most is not. */
export class Scope {
  private readonly namedFiles: Set<string>;
  private readonly namedFolders: Set<string>;
  private readonly fixedPieces = new Map<string, PieceOutline[]>();
  private readonly patternPieces: PieceOutline[];
  private readonly folderPatterns: string[];

  /** With a `run`, the folders in which other runs keep their tasks and handoffs are left out. */
  constructor(
    private readonly outline: FleetOutline,
    loggedFiles: Iterable<string> = [],
    run?: string,
  ) {
    const pieces = outline.pieces.filter(({ escapes }) => !escapes);
    this.patternPieces = pieces.filter(({ template }) => hasPlaceholder(template));
    for (const piece of pieces.filter(({ template }) => !hasPlaceholder(template))) {
      this.fixedPieces.set(piece.template, [...(this.fixedPieces.get(piece.template) ?? []), piece]);
    }
    this.namedFiles = new Set([...this.fixedPieces.keys(), pathInRoot(outline.root, outline.logFile), ...loggedFiles]);
    // An implied piece's files are not listed, but its locks are.
    const implied = outline.implied.flatMap(({ template, escapes }) =>
      escapes ? [] : expandTemplate(template, { run }),
    );
    const folders = [...this.namedFiles, ...this.patternPieces.map(({ template }) => template), ...implied].flatMap(
      foldersAbove,
    );
    this.namedFolders = new Set(folders.filter((folder) => !hasPlaceholder(folder)));
    this.folderPatterns = [...new Set(folders.filter(hasPlaceholder))];
  }

  folder(path: string): Interest {
    if (this.namedFolders.has(path)) return "named";
    if (isLockFolder(path)) return "wanted";
    if (posix.basename(path).startsWith(".") && !isRunsFolder(path) && !path.includes("/")) return undefined;
    return this.isShownWhole(path) || this.folderPatterns.some((pattern) => fits(pattern, path)) ? "wanted" : undefined;
  }

  file(path: string): Interest {
    if (this.namedFiles.has(path)) return "named";
    const isShown = this.isShownWhole(posix.dirname(path)) && !posix.basename(path).startsWith(".");
    const isWanted = isShown || this.isLooseState(path) || this.piecesOf(path).length > 0;
    return isWanted && !impliedPieceOf(this.outline, path) ? "wanted" : undefined;
  }

  /** A board's folder holds thousands of files, which would each be weighed for nothing. */
  isForLocksAlone(folder: string): boolean {
    return impliedPieceOf(this.outline, `${folder}/any.json`)?.name === TASKS_PIECE;
  }

  piecesOf(path: string, currentRun?: string): PieceInFile[] {
    const fixed = (this.fixedPieces.get(path) ?? []).map(({ name, key }) => ({ piece: name, key }));
    const matched = this.patternPieces.flatMap(({ name, key, template }) => {
      if (!fits(template, path)) return [];
      // Only a known run tells where it ends in `{run}-{name}`.
      const values = matchTemplate(template, path, { run: currentRun }) ?? matchTemplate(template, path);
      return [{ piece: name, key, run: values?.run }];
    });
    return [...fixed, ...matched];
  }

  private isShownWhole(folder: string): boolean {
    const [top = ""] = folder.split("/", 1);
    if (isResultsFolder(top)) return true;
    return !this.outline.spec && (isRunsFolder(top) || isRunName(top) || SHARED_FOLDER.test(top));
  }

  /** With no spec to say what is state, any data file in the root may be. */
  private isLooseState(path: string): boolean {
    if (path.includes("/") || path.startsWith(".")) return false;
    if (this.outline.spec) return isStateFile(path);
    return isLinesFile(path) || (/\.json$/i.test(path) && !CONFIGURATION.test(path));
  }
}

/** The piece of a section, such as `@tasks`, that a file belongs to. */
export function impliedPieceOf({ implied }: FleetOutline, path: string): PieceOutline | undefined {
  return implied.find(({ template }) => (hasPlaceholder(template) ? fits(template, path) : template === path));
}

function hasPlaceholder(template: string): boolean {
  return /\{(run|name)\}/.test(template);
}

/** `a/b/c.json` → `a`, `a/b`. */
export function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

function fits(template: string, path: string): boolean {
  return path.startsWith(template.slice(0, template.indexOf("{"))) && matchTemplate(template, path) !== undefined;
}
