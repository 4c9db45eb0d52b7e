import type { JsonPath } from "../../base/json-tree.js";
import { visibleText } from "../../base/visible-text.js";
import type { Piece, Spec } from "../definition.js";
import { error, type Fix, type Problem, quote, setFix } from "../problem.js";

const MAX_PATH_LENGTH = 1024;
const ABSOLUTE = /^([/\\]|[a-z]:|~[/\\])/i;

/** Every path that must lie inside the root, and where the spec gives it. */
export function filesOf(spec: Spec): { file: string; path: JsonPath }[] {
  return [
    { file: spec.events.file, path: ["events", "file"] },
    ...Object.entries(spec.state).map(([name, { file }]) => ({ file, path: ["state", name, "file"] })),
  ];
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

export function* invalidPath(spec: Spec): Iterable<Problem> {
  for (const { file, path } of filesOf(spec)) {
    if (!segmentsOf(file)) {
      const message = `${quote(file)} is outside the root, where agents may not write. Give a path inside it, or change "root".`;
      const inside = file.split(/[/\\]/).at(-1) ?? "";
      const usable = segmentsOf(inside) && !pathFault(inside, path[0] === "state");
      yield error("path-escapes-root", path, message, usable && setFix(path, inside));
      continue;
    }
    const fault = pathFault(file, path[0] === "state");
    if (!fault) continue;
    const mended = mendedPath(file);
    const usable = !pathFault(mended, path[0] === "state");
    yield error("invalid-field", path, `${quote(file)} ${fault}`, usable && setFix(path, mended));
  }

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
