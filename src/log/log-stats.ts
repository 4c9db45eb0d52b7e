import { NOT_EVENT } from "./index/block.js";
import { totalsOf } from "./index/block-builder.js";
import type { LogSet } from "./index/log-set.js";
import { type NameRole, type Role, ROLES } from "./log-types.js";
import { countNames, type NameCounts } from "./view/facets.js";
import { takenFields } from "./view/field-choices.js";
import type { Selection } from "./view/match-list.js";

export interface LogStats extends Record<NameRole, NameCounts> {
  events: number;
  /** Oversized records are among them. */
  unreadable: number;
  failures: number;
  first: number | undefined;
  last: number | undefined;
  zoneless: boolean;
  fields: Record<Role, string[]>;
}

export function statsOf(selections: readonly Selection[]): LogStats {
  const totals = selections.map(({ block, rows }) => {
    if (rows.length === block.header.count) return block.header;
    const { times, flags } = block.columns;
    return totalsOf({
      times: Float64Array.from(rows, (row) => times[row]!),
      flags: Uint8Array.from(rows, (row) => flags[row]!),
    });
  });
  const sum = (key: "count" | "unreadable" | "failures"): number =>
    totals.reduce((total, each) => total + each[key], 0);
  const times = totals
    .flatMap(({ first, last }) => (first === null || last === null ? [] : [first, last]))
    .sort((a, b) => a - b);
  const blocks = selections.map(({ block }) => block);
  return {
    events: sum("count") - sum("unreadable"),
    unreadable: sum("unreadable"),
    failures: sum("failures"),
    first: times[0],
    last: times.at(-1),
    zoneless: blocks.some(({ header }) => header.zoneless),
    fields: Object.fromEntries(ROLES.map((role) => [role, takenFields(blocks, role)])) as Record<Role, string[]>,
    agent: countNames(selections, "agent"),
    run: countNames(selections, "run"),
    type: countNames(selections, "type"),
  };
}

/** Where the first few rows that are not events stand. */
export function unreadablePlaces(set: LogSet, limit: number): { file: string; line: number }[] {
  const places: { file: string; line: number }[] = [];
  for (const { file, block } of set.blocks().flat()) {
    if (block.header.unreadable === 0) continue;
    const { flags, lines } = block.columns;
    for (let row = 0; row < flags.length && places.length < limit; row++) {
      if (flags[row]! & NOT_EVENT) places.push({ file: file.path, line: block.firstLine + lines[row]! });
    }
  }
  return places;
}
