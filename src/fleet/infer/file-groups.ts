import { posix } from "node:path";
import { isResultsFolder } from "../folder-names.js";
import { groupedBy } from "./grouped-by.js";
import { withRun } from "./run-template.js";
import type { Kind } from "./stored-content.js";

/** More files of one kind than this in a folder are a collection, whatever they hold. */
const MAX_SEPARATE_FILES = 12;
/** A number, a UUID or a hash. */
const ID = /(?<![a-z\d])(?=[a-f-]*\d)[\da-f]{6,}(-[\da-f]{4,})*(?![a-z\d])|\d+([-_:.T]\d+)*Z?/gi;

/** The files that one path template stands for. */
export interface FileGroup {
  template: string;
  files: string[];
}

interface Clues {
  runs: ReadonlySet<string>;
  kindOf: (file: string) => Kind;
  /** A text that two JSON files share when they are laid out alike. */
  outlineOf: (file: string) => string | undefined;
  piecesOf: (file: string) => string[];
  writersOf: (file: string) => string[];
}

/** Files with the same `keyOf` become one collection, if they `belong` together. */
interface Likeness {
  keyOf: (group: FileGroup, clues: Clues) => string;
  belong: (set: FileGroup[], clues: Clues) => boolean;
}

const LIKENESSES: Likeness[] = [
  // The log gives them one piece's name.
  { keyOf: (group, clues) => (piecesLabel(group, clues) ? "" : group.template), belong: () => true },
  // task-1.json and task-2.json
  { keyOf: ({ template }) => template.replace(ID, "#"), belong: () => true },
  // notes/alice/todo.json and notes/bob/todo.json
  { keyOf: ({ template }) => template.replace(/(?<=\/)[^/{}]+(?=\/[^/]+$)/, "#"), belong: haveOneOutline },
  // images/cover.png and images/map.jpg
  { keyOf: siblingKey, belong: fillTheirFolder },
  // summary-bees.md and summary-ants.md
  {
    keyOf: (group, clues) => siblingKey(group, clues) + posix.basename(group.template).replace(/(?<=[-_]).*/s, ""),
    belong: haveOneOutline,
  },
];

/** Puts files that differ only by run or by name into one group. The templates may still collide. */
export function groupFiles(files: readonly string[], clues: Clues): FileGroup[] {
  const byRun = groupedBy(files, (file) => withRun(file, clues.runs));
  let groups = [...byRun].map(([template, own]): FileGroup => ({ template, files: own }));
  for (const { keyOf, belong } of LIKENESSES) {
    const sets = groupedBy(groups, (group) => piecesLabel(group, clues) + keyOf(group, clues));
    groups = [...sets.values()].flatMap((set) => {
      const template = set.length > 1 && belong(set, clues) && commonTemplate(set.map((group) => group.template));
      return template ? { template, files: set.flatMap((group) => group.files) } : set;
    });
  }
  return groups;
}

function piecesLabel({ files }: FileGroup, { piecesOf }: Clues): string {
  return [...new Set(files.flatMap(piecesOf))].sort().join("\0");
}

function siblingKey({ template, files: [file = ""] }: FileGroup, { kindOf }: Clues): string {
  return `${posix.dirname(template)}/${kindOf(file) === "binary" ? "binary" : posix.extname(template)}`;
}

function haveOneOutline(set: FileGroup[], { outlineOf }: Clues): boolean {
  return new Set(set.slice(0, MAX_SEPARATE_FILES).map(({ files: [file = ""] }) => outlineOf(file))).size === 1;
}

/** `results` and a run's folder hold things of all sorts, so files there need more in common than in `reviews`. */
function fillTheirFolder(set: FileGroup[], clues: Clues): boolean {
  const folder = posix.dirname(set[0]?.template ?? "");
  const examples = set.map(({ files: [file = ""] }) => file);
  const [first = ""] = examples;
  if (folder === ".") return false;
  if (set.length > MAX_SEPARATE_FILES) return true;
  const isForOneThing = !isResultsFolder(folder) && !folder.endsWith("{run}");
  if (isForOneThing && (folder.endsWith("s") || clues.kindOf(first) !== "json")) return true;
  const roles = new Set(examples.flatMap(clues.writersOf).map((agent) => agent.replace(ID, "")));
  return roles.size < 2 && clues.outlineOf(first) !== undefined && haveOneOutline(set, clues);
}

/** One template for paths that differ in a single segment. It keeps the whole words that they all begin and end with. */
export function commonTemplate(templates: readonly string[]): string | undefined {
  const [first = [], ...others] = templates.map((template) => template.split("/"));
  if (others.some((segments) => segments.length !== first.length)) return undefined;
  const differing = [...first.keys()].filter((index) => others.some((segments) => segments[index] !== first[index]));
  const [at] = differing;
  if (at === undefined || differing.length > 1) return undefined;

  const names = [first, ...others].map((segments) => (segments[at] ?? "").match(/\{\w+\}|\d+|\p{L}+|./gsu) ?? []);
  const shortest = names.reduce((least, words) => Math.min(least, words.length), Infinity);
  const [words = []] = names;
  const shared = (index: number): boolean =>
    words.at(index) !== "{name}" && names.every((each) => each.at(index) === words.at(index));
  let end = 0;
  while (end < shortest - 1 && shared(-1 - end)) end++;
  let start = 0;
  while (start + end < shortest - 1 && shared(start)) start++;

  // Cutting inside an id would leave out the ids that are yet to come.
  const prefix = words
    .slice(0, start)
    .join("")
    .replace(/\d[^{}]*$/, "");
  const suffix = words
    .slice(words.length - end)
    .join("")
    .replace(/^[^{}]*\d(?=[^{}]*\.)/, "");
  const template = first.with(at, `${prefix}{name}${suffix}`).join("/");
  return template.split("{name}").length === 2 ? template : undefined;
}
