import type { Block } from "../index/block.js";
import type { FileIndex } from "../index/file-index.js";
import type { FileBlock } from "../index/log-set.js";
import type { Rows } from "../index/read-rows.js";
import { patternMatcher } from "../query/match-entry.js";
import type { Term } from "../query/parse-query.js";
import type { Selection } from "./match-list.js";
import { type RowFilter, rowFilter } from "./select-rows.js";

export type Selector = (source: FileBlock, rows: Rows) => Selection;

/** Applies a query's terms on agent, run and type. If they are all on one of these, a block's tally gives the count. */
export function nameSelector(terms: readonly Term[]): Selector {
  const named = terms.filter((term) => term.kind === "name");
  const filter = rowFilter(named);
  const [role, another] = new Set(named.map((term) => term.role));
  const tests = named.map(({ patterns, negated }) => ({ fits: patternMatcher(patterns), negated }));
  return (source, rows) => {
    const { block } = source;
    if (!role || another || rows.length < block.header.count) return { ...source, rows: filter(source, rows) };
    const tally = block.tally(role);
    const count = block
      .names(role)
      .reduce(
        (sum, name, id) => (tests.every(({ fits, negated }) => fits(name) !== negated) ? sum + tally[id]! : sum),
        0,
      );
    return new CountedSelection(source, count, rows, filter);
  };
}

/** Its rows are picked out when first needed, which for one page is in one block or two. */
class CountedSelection implements Selection {
  readonly file: FileIndex;
  readonly block: Block;
  private picked?: Rows;

  constructor(
    source: FileBlock,
    readonly count: number,
    private readonly candidates: Rows,
    private readonly filter: RowFilter,
  ) {
    ({ file: this.file, block: this.block } = source);
  }

  get rows(): Rows {
    return (this.picked ??= this.filter(this, this.candidates));
  }
}
