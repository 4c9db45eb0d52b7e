import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface RecallSet {
  memories: string[];
  /** `wanted` is a position in `memories`. */
  queries: { text: string; wanted: number }[];
}

export function recallSet(file = "recall-set.txt"): RecallSet {
  const set: RecallSet = { memories: [], queries: [] };
  for (const line of readFileSync(join(import.meta.dirname, file), "utf8").split(/\r?\n/)) {
    if (line.startsWith("? ")) set.queries.push({ text: line.slice(2), wanted: set.memories.length - 1 });
    else if (line !== "" && !line.startsWith("#")) set.memories.push(line);
  }
  return set;
}
