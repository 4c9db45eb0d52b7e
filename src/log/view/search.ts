import type { Block } from "../index/block.js";
import type { LogSet } from "../index/log-set.js";
import { allRows, type Rows } from "../index/read-rows.js";
import type { NameRole } from "../log-types.js";
import type { Term } from "../query/parse-query.js";
import { MatchList, type MatchOrder, type Selection } from "./match-list.js";
import { MergedMatches } from "./merged-matches.js";
import { nameSelector, type Selector } from "./name-selection.js";
import { type RowFilter, rowFilter } from "./select-rows.js";

/**
 * A query's matches, kept up to date block by block. Terms on agent, run and type are applied last and apart, so that
 * facets can leave them out, and so that changing them repeats no text search.
 */
export class Search {
  matches: MatchOrder = new MatchList([]);
  /** Each log's own matches. */
  lists: MatchList[] = [];
  /** Counts the times that positions have come to mean other rows. */
  shifts = 0;
  /** From 0 to 1. */
  progress = 0;
  private readonly broadKey: string;
  private readonly broadFilter: RowFilter;
  private readonly selectByName: Selector;
  private readonly broadRows: WeakMap<Block, Rows>;
  private readonly selected = new WeakMap<Block, Selection>();
  private merged = new MergedMatches();
  private nextMergeAt = 0;
  private epoch: string;

  constructor(
    private readonly set: LogSet,
    readonly terms: readonly Term[],
    previous?: Search,
  ) {
    const broad = terms.filter((term) => term.kind !== "name");
    this.broadKey = JSON.stringify(broad.map((term) => ({ ...term, start: 0, end: 0 })));
    this.broadFilter = rowFilter(broad);
    this.selectByName = nameSelector(terms);
    this.broadRows = previous?.broadKey === this.broadKey ? previous.broadRows : new WeakMap();
    this.epoch = set.epoch;
  }

  /** The matches, in no order. */
  get selections(): Selection[] {
    return this.lists.flatMap((list) => list.selections);
  }

  /** Works for about `budgetMs` at most, and publishes what it has. True if nothing is left to search. */
  advance(budgetMs: number): boolean {
    const deadline = performance.now() + budgetMs;
    let [searched, total] = [0, 0];
    this.lists = this.set.blocks().map((blocks) => {
      const selections: Selection[] = [];
      for (const source of blocks) {
        const { block } = source;
        if (!this.selected.has(block) && performance.now() > deadline) break;
        if (!this.broadRows.has(block)) this.broadRows.set(block, this.broadFilter(source, allRows(source)));
        if (!this.selected.has(block)) this.selected.set(block, this.selectByName(source, this.broadRows.get(block)!));
        selections.push(this.selected.get(block)!);
      }
      searched += selections.length;
      total += blocks.length;
      return new MatchList(selections);
    });
    this.progress = total === 0 ? 1 : searched / total;
    this.publish(searched === total && this.set.backlog === 0);
    return searched === total;
  }

  /** What would match without the terms on one role. */
  selectionsWithout(role: NameRole): Selection[] {
    if (!this.terms.some((term) => term.kind === "name" && term.role === role)) return this.selections;
    const filter = rowFilter(this.terms.filter((term) => term.kind === "name" && term.role !== role));
    return this.set
      .blocks()
      .flat()
      .flatMap((source) => {
        const rows = this.broadRows.get(source.block);
        return rows ? { ...source, rows: filter(source, rows) } : [];
      });
  }

  private publish(isComplete: boolean): void {
    const { epoch } = this.set;
    if (epoch !== this.epoch) {
      this.epoch = epoch;
      this.merged = new MergedMatches();
      this.shifts++;
    }
    if (this.lists.length <= 1) {
      this.matches = this.lists[0] ?? new MatchList([]);
      return;
    }
    this.matches = this.merged;
    const start = performance.now();
    // Each block of a later log can undo much of the merge, so until all are in, merging gets a fifth of the time.
    if (!isComplete && start < this.nextMergeAt) return;
    if (this.merged.update(this.lists)) this.shifts++;
    this.nextMergeAt = start + (performance.now() - start) * 5;
  }
}
