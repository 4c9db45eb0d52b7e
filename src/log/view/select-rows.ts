import { Flag, MAX_BLOCK_ROWS, NOT_EVENT } from "../index/block.js";
import type { FileBlock } from "../index/log-set.js";
import { entryOf, readRawRows, type Rows } from "../index/read-rows.js";
import { loadKernel } from "../kernel/kernel.js";
import { conditionMatcher, patternMatcher, textMatcher } from "../query/match-entry.js";
import type { RowClass, Term } from "../query/parse-query.js";
import { anchorsOf, markRows, numberSieve } from "./text-anchors.js";

/** Gives those of a block's rows that pass. */
export type RowFilter = (source: FileBlock, rows: Rows) => Rows;

/** With fewer than one row in so many left, reading each is quicker than searching the block. */
const SPARSE = 50;
const NO_ROWS = new Uint16Array(0);
const kept = new Uint16Array(MAX_BLOCK_ROWS);

/** Terms that the index answers come first, so that fewer rows have to be read for the rest. */
export function rowFilter(terms: readonly Term[]): RowFilter {
  const cost = (term: Term): number => ["time", "name", "is", "text", "equals", "compare"].indexOf(term.kind);
  const filters = terms.toSorted((a, b) => cost(a) - cost(b)).map(termFilter);
  return (source, rows) => filters.reduce((left, filter) => (left.length > 0 ? filter(source, left) : left), rows);
}

function termFilter(term: Term): RowFilter {
  if (term.kind === "name") {
    const fits = patternMatcher(term.patterns);
    return ({ block }, rows) => {
      const passes = Uint8Array.from(block.names(term.role), (name) => Number(fits(name) !== term.negated));
      if (!passes.includes(1)) return NO_ROWS;
      return passes.includes(0) ? keepByCode(rows, block.columns[term.role], passes) : rows;
    };
  }
  if (term.kind === "is") {
    const isOfClass = (flags: number): boolean => term.classes.some((name) => hasClass(flags, name));
    const passes = Uint8Array.from({ length: 256 }, (_, flags) => Number(isOfClass(flags) !== term.negated));
    return ({ block }, rows) => keepByCode(rows, block.columns.flags, passes);
  }
  if (term.kind === "time") {
    const [from, until] = term.side === "after" ? [term.ms, Infinity] : [-Infinity, term.ms];
    return (source, rows) => keepByTime(source, rows, from, until, term.negated);
  }
  return contentFilter(term);
}

/** For a term that the index cannot answer. Rows that lack its anchors fail it unread. */
function contentFilter(term: Term): RowFilter {
  const anchors = anchorsOf(term);
  const judge = rowJudge(term);
  return (source, rows) => {
    const { header, columns } = source.block;
    const kernel = anchors && rows.length * SPARSE > header.count && loadKernel();
    const holds = kernel ? markRows(kernel, source, rows, anchors.needles) : new Uint8Array(header.count).fill(1);
    // Only the start of an oversized row is searched.
    const isSettled = kernel && anchors.suffice;
    if (!isSettled || header.unreadable > 0) {
      const doubtful = rows.filter((row) => holds[row] === 1 && (!isSettled || columns.flags[row]! & NOT_EVENT));
      let index = 0;
      for (const verdict of judge(source, doubtful)) holds[doubtful[index++]!] = Number(verdict);
    }
    return keepByCode(rows, holds, term.negated ? Uint8Array.of(1, 0) : Uint8Array.of(0, 1));
  };
}

function rowJudge(term: Term): (source: FileBlock, rows: Rows) => Iterable<boolean> {
  const holds = conditionMatcher(term);
  const isIn = term.kind === "text" ? textMatcher(term.text) : undefined;
  const mayHold = term.kind === "equals" || term.kind === "compare" ? numberSieve(term) : () => true;
  return function* (source, rows) {
    for (const row of readRawRows(source, rows)) {
      yield isIn ? isIn(row.text) : mayHold(row.text) && holds(entryOf(source, row));
    }
  };
}

function hasClass(flags: number, name: RowClass): boolean {
  if (name === "event") return (flags & NOT_EVENT) === 0;
  return (flags & (name === "unreadable" ? NOT_EVENT : Flag[name])) !== 0;
}

/** Keeps the rows whose code has a 1 in `passes`. It adds instead of branching, since the outcome is unpredictable. */
export function keepByCode(rows: Rows, codes: Uint16Array | Uint8Array, passes: Uint8Array): Rows {
  let count = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index]!;
    kept[count] = row;
    count += passes[codes[row]!]!;
  }
  return count === rows.length ? rows : kept.slice(0, count);
}

function keepByTime({ block }: FileBlock, rows: Rows, from: number, until: number, negated: boolean): Rows {
  const { first, last, untimed, unreadable } = block.header;
  if (first === null || last === null || last < from || first >= until) return negated ? rows : NO_ROWS;
  if (first >= from && last < until && untimed + unreadable === 0) return negated ? NO_ROWS : rows;
  const { times } = block.columns;
  let count = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index]!;
    if ((times[row]! >= from && times[row]! < until) !== negated) kept[count++] = row;
  }
  return kept.slice(0, count);
}
