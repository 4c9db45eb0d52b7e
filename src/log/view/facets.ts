import { MAX_DISTINCT } from "../limits.js";
import type { Facet, NameRole } from "../log-types.js";
import type { Selection } from "./match-list.js";

export interface NameCounts {
  counts: Map<string, number>;
  /** Names beyond the limit were left out. */
  truncated: boolean;
}

export function countNames(selections: Iterable<Selection>, role: NameRole): NameCounts {
  const counts = new Map<string, number>();
  let truncated = false;
  for (const { block, rows } of selections) {
    const names = block.names(role);
    const byId =
      rows.length === block.header.count ? block.tally(role) : countIds(block.columns[role], rows, names.length);
    for (let id = 1; id < names.length; id++) {
      if (byId[id] === 0) continue;
      const before = counts.get(names[id]!);
      if (before === undefined && counts.size >= MAX_DISTINCT) truncated = true;
      else counts.set(names[id]!, (before ?? 0) + byId[id]!);
    }
  }
  return { counts, truncated };
}

function countIds(ids: Uint16Array, rows: Uint16Array, distinct: number): Uint32Array {
  const counts = new Uint32Array(distinct);
  for (let index = 0; index < rows.length; index++) counts[ids[rows[index]!]!]!++;
  return counts;
}

export function facetOf({ counts, truncated }: NameCounts, limit: number): Facet {
  const least = Float64Array.from(counts.values()).sort().at(-limit) ?? 0;
  const values: Facet["values"] = [];
  let ties = 0;
  for (const [value, count] of counts) {
    if (count > least || (count === least && ties++ < limit)) values.push({ value, count });
  }
  values.sort((a, b) => b.count - a.count || (a.value < b.value ? -1 : 1));
  return { values: values.slice(0, limit), distinct: counts.size, truncated };
}
