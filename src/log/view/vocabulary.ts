import type { LogSet } from "../index/log-set.js";
import { allRows, readEntries } from "../index/read-rows.js";
import type { Vocabulary } from "../query/complete-query.js";
import { countNames } from "./facets.js";
import type { Selection } from "./match-list.js";
import { fieldsOf } from "./rows.js";

const SAMPLED_BLOCKS = 8;
const SAMPLED_ROWS = 100;
const MAX_SAMPLED_ROW_BYTES = 64 << 10;
const MAX_FIELDS = 1000;
const MAX_VALUES = 50;
const MAX_VALUE_LENGTH = 80;

export function vocabularyOf(set: LogSet): Vocabulary {
  const all = set
    .blocks()
    .flat()
    .map((source) => ({ ...source, rows: allRows(source) }));
  return {
    names: (role) => countNames(all, role).counts,
    payloadValues: () => samplePayloads(all),
    times: () => {
      const times = all.flatMap(({ block }) => [block.header.first ?? [], block.header.last ?? []].flat());
      return times.length > 0 ? [...new Set([Math.min(...times), Math.max(...times)])] : [];
    },
  };
}

function samplePayloads(all: readonly Selection[]): Map<string, Set<string>> {
  const values = new Map<string, Set<string>>();
  const step = Math.ceil(all.length / SAMPLED_BLOCKS);
  for (const selection of all.filter((_, index) => (all.length - 1 - index) % step === 0)) {
    for (const entry of readEntries(selection, sampleRows(selection))) {
      for (const { field, value } of entry.kind === "event" ? fieldsOf(entry) : []) {
        if (!values.has(field) && values.size < MAX_FIELDS) values.set(field, new Set());
        const seen = values.get(field);
        if (seen && seen.size < MAX_VALUES && value.length <= MAX_VALUE_LENGTH) seen.add(value);
      }
    }
  }
  return values;
}

/** Rows at even steps, and the first of each type, since a rare type has fields of its own. */
function sampleRows({ block, rows }: Selection): Uint16Array {
  const step = Math.ceil(rows.length / SAMPLED_ROWS);
  const types = new Set<number>();
  return rows.filter((row) => {
    const isNewType = types.size < SAMPLED_ROWS && types.size < types.add(block.columns.type[row]!).size;
    return (isNewType || row % step === 0) && block.offsetOf(row + 1) - block.offsetOf(row) <= MAX_SAMPLED_ROW_BYTES;
  });
}
