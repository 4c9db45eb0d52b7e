import type { JsonPath } from "../../base/json-tree.js";
import { visibleText } from "../../base/visible-text.js";
import type { Piece, Spec } from "../definition.js";
import { type PlacedPiece, placedPieces } from "../pieces.js";
import { error, type Fix, type Problem, quote, setFix, valueAt } from "../problem.js";

const MAX_PATH_LENGTH = 1024;
const ABSOLUTE = /^([/\\]|[a-z]:|~[/\\])/i;

/** A path that must lie inside the root. */
export interface PlacedFile {
  file: string;
  /** Where the spec gives it, or the section that implies it. */
  path: JsonPath;
  /** Whether the text at `path` is this very path, which a fix may then replace. */
  isGiven: boolean;
}

export function filesOf(spec: Spec): PlacedFile[] {
  const log = { file: spec.events.file, path: ["events", "file"], isGiven: true };
  return [log, ...placedPieces(spec).map((piece) => fileOf(spec, piece))];
}

export function fileOf(spec: Spec, { at, piece: { file } }: PlacedPiece): PlacedFile {
  const path =
    [
      [...at, "file"],
      [...at, "folder"],
    ].find((each) => valueAt(spec, each) !== undefined) ?? at;
  return { file, path, isGiven: valueAt(spec, path) === file };
}

/** A section keeps several files in one place, and a fault of that place is one finding. */
export function firstAtEachPath(problems: Iterable<Problem>): Problem[] {
  const byPath = new Map<string, Problem>();
  for (const problem of problems) {
    const key = JSON.stringify(problem.path);
    if (!byPath.has(key)) byPath.set(key, problem);
  }
  return [...byPath.values()];
}

/** A path's segments with `.` and `..` resolved, or nothing if it leaves the folder that it is relative to. */
export function segmentsOf(file: string): string[] | undefined {
  if (ABSOLUTE.test(file)) return undefined;
  const segments: string[] = [];
  for (const segment of file.split(/[/\\]/)) {
    if (segment === ".." && segments.pop() === undefined) return undefined;
    if (segment !== ".." && segment !== "." && segment !== "") segments.push(segment);
  }
  return segments;
}

function* invalidFiles(spec: Spec): Iterable<Problem> {
  for (const { file, path, isGiven } of filesOf(spec)) {
    const takesPlaceholders = path[0] !== "events";
    if (!segmentsOf(file)) {
      const message = `${quote(file)} is outside the root, where agents may not write. Give a path inside it, or change "root".`;
      const inside = file.split(/[/\\]/).at(-1) ?? "";
      const usable = isGiven && segmentsOf(inside) && !pathFault(inside, takesPlaceholders);
      yield error("path-escapes-root", path, message, usable && setFix(path, inside));
      continue;
    }
    const fault = pathFault(file, takesPlaceholders);
    if (!fault) continue;
    const mended = mendedPath(file);
    const usable = isGiven && !pathFault(mended, takesPlaceholders);
    yield error("invalid-field", path, `${quote(file)} ${fault}`, usable && setFix(path, mended));
  }
}

export function* invalidPath(spec: Spec): Iterable<Problem> {
  yield* firstAtEachPath(invalidFiles(spec));
  if (spec.root.includes("\0")) yield error("invalid-field", ["root"], "The root cannot hold a NUL character.");
  for (const [index, { out }] of spec.generate.entries()) {
    if (!ABSOLUTE.test(out) && visibleText(out) === out) continue;
    yield error("invalid-field", ["generate", index, "out"], `${quote(out)} must be a folder relative to the spec.`);
  }
}

export function filePerRunFix(name: string, { file }: Piece): Fix {
  return setFix(["state", name, "file"], `runs/{run}/${file}`, "Give each run its own file");
}

function mendedPath(file: string): string {
  const plain = segmentsOf(file)?.join("/") ?? file;
  const named = plain.replace(/\{([^{}]*)\}/g, (_placeholder, word: string) =>
    /^run/i.test(word) ? "{run}" : "{name}",
  );
  return /[/\\]$/.test(file) ? `${named}/{name}` : named;
}

export function pathFault(file: string, takesPlaceholders: boolean): string | undefined {
  if (file.length > MAX_PATH_LENGTH) return `is longer than ${MAX_PATH_LENGTH} characters.`;
  if (visibleText(file) !== file) return "holds a control character. Separate folders with /.";
  if (file.includes("\\")) return "would name different files on Windows and elsewhere. Separate folders with /.";
  if (/(^|\/)\.{0,2}$/.test(file)) return "is a folder. Name a file, or end it with {name} for a collection.";
  if (file.split("/").includes("..")) return `need not go through "..". Write ${quote(segmentsOf(file)?.join("/"))}.`;

  const placeholders: string[] = file.match(/\{[^{}]*\}/g) ?? [];
  if (placeholders.length > 0 && !takesPlaceholders) return "cannot have a placeholder: a fleet has one log.";
  const unknown = placeholders.find((placeholder) => placeholder !== "{run}" && placeholder !== "{name}");
  if (unknown) return `has ${unknown}, and the only placeholders are {run} and {name}.`;
  if (new Set(placeholders).size < placeholders.length) return "can have each of {run} and {name} only once.";
  return undefined;
}
