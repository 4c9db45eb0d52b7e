import { sampleRecords } from "../dialect/detect-dialect.js";
import { nameOf } from "../dialect/dialect.js";
import { rankPath } from "../dialect/field-names.js";
import { rankLastResort } from "../dialect/last-resorts.js";
import { parseTime } from "../dialect/parse-time.js";
import { unwrapped } from "../dialect/wrapping.js";
import type { Block } from "../index/block.js";
import type { FileIndex } from "../index/file-index.js";
import { type FieldChoice, type FieldMapping, type Role, ROLES } from "../log-types.js";
import { tailStart } from "../read-events.js";
import { leavesOf, textOf } from "../records/parse-json.js";
import { shortLine } from "./summary.js";

const MAX_CANDIDATES = 40;
const MAX_PATHS = 2000;
const SAMPLED_FILES = 4;
const AMBIGUOUS_DATE = /^\d\d?[/.-]\d\d?[/.-]\d{2,4}\b/;

/** An example value for each field in the first and last records of some of the files. */
export type FieldExamples = Map<string, unknown>;

export function sampleFields(files: readonly FileIndex[]): FieldExamples {
  const examples: FieldExamples = new Map();
  for (const { log, dialect } of files.filter(({ log }) => log).slice(-SAMPLED_FILES)) {
    const { file } = log!;
    const tail = tailStart(file, 16 << 10);
    for (const record of [...sampleRecords(file), ...(tail > 0 ? sampleRecords(file, tail) : [])]) {
      for (const [path, value] of leavesOf(unwrapped(record, dialect.rules.wrapping), "", 3)) {
        if (examples.size < MAX_PATHS && !examples.get(path)) examples.set(path, value);
      }
    }
  }
  return examples;
}

export function candidatesOf(examples: FieldExamples, role: Role): FieldChoice["candidates"] {
  const rankOf = (path: string): number => {
    const ranked = rankPath(path);
    if (ranked) return ranked.role === role ? 1000 + ranked.rank : -1000;
    return (role === "time" ? 0 : rankLastResort(role, path)) - path.split(".").length;
  };
  return [...examples]
    .filter(([, value]) => (role === "time" ? parseTime(value) : nameOf(value)) !== undefined)
    .map(([path, value]) => ({ path, rank: rankOf(path), value }))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MAX_CANDIDATES)
    .map(({ path, value }) => ({ path, example: shortLine(textOf(value)) }));
}

/** The fields that gave a role its values, most used first. */
export function takenFields(blocks: readonly Block[], role: Role): string[] {
  const counts = new Map<string, number>();
  for (const { header } of blocks) {
    for (const [path, count] of header.sources[role]) counts.set(path, (counts.get(path) ?? 0) + count);
  }
  return [...counts].sort(([, a], [, b]) => b - a).map(([path]) => path);
}

/** Says so where a field was left unread for a reason that a person can mend. */
export function notesOn(blocks: readonly Block[], examples: FieldExamples, mapping: FieldMapping): string[] {
  const notes: string[] = [];
  const hasEvents = blocks.some(({ header }) => header.count > header.unreadable);
  for (const role of hasEvents ? ROLES : []) {
    const path = mapping[role];
    if (path && takenFields(blocks, role).length === 0)
      notes.push(`No event has a ${role} in the mapped field ${path}.`);
  }
  for (const [path, value] of blocks.some(({ header }) => header.untimed > 0) ? examples : []) {
    const isTimeField = mapping.time === undefined ? rankPath(path)?.role === "time" : mapping.time === path;
    if (isTimeField && typeof value === "string" && AMBIGUOUS_DATE.test(value)) {
      notes.push(
        `${path} is not read as a time: in ${shortLine(value)} the day or the month may come first. Write the year first.`,
      );
    }
  }
  return notes;
}
