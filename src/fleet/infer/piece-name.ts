import { isResultsFolder, isRunsFolder } from "../folder-names.js";
import { MAX_NAME_LENGTH, nameFault } from "../../spec/rules/names.js";

/** The names that a piece at this path could have, the best first: its file's, its folder's, then both. */
export function namesForPath(template: string): string[] {
  const segments = template.replace(/(?<=[^/])\.[^./{}]*$/, "").split("/");
  const words = segments.map((segment) => plainName(segment.replace(/\{(run|name)\}/g, " "))).filter(Boolean);
  const telling = words.filter((word) => word.length > 1 && !isResultsFolder(word) && !isRunsFolder(word));
  const ending = /\.(\w+)$/.exec(template)?.[1];
  const best = telling.at(-1) ?? words.at(-1) ?? "files";
  return [best, telling.slice(-2).join("_"), ending ? `${best}_${ending}` : ""];
}

/** The first of these names that is valid and not taken, or else the first with a number. It is taken from then on. */
export function takeName(wanted: readonly (string | undefined)[], taken: Set<string>): string {
  const isFree = (name: string): boolean => !taken.has(name) && !nameFault(["state"], name);
  const names = wanted.filter((name) => name !== undefined);
  const base = plainName(names[0] ?? "") || "piece";
  let name = [...names, base].find(isFree);
  for (let number = 2; name === undefined; number++) name = [`${base}_${number}`].find(isFree);
  taken.add(name);
  return name;
}

function plainName(text: string): string {
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.join("_")].slice(0, MAX_NAME_LENGTH - 8).join("");
}
