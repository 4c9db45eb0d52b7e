import { countWhile } from "../bisection.js";
import type { FileBlock } from "../index/log-set.js";
import type { Rows } from "../index/read-rows.js";
import type { RowRef } from "../log-types.js";

export interface Selection extends FileBlock {
  readonly rows: Rows;
  /** The number of rows, where that is known sooner than they are. */
  count?: number;
}

/** The matches in the order that they are shown. */
export interface MatchOrder {
  readonly length: number;
  /** The matches from `from` up to `until`, as stretches that each lie in one block. */
  slice(from: number, until: number): Iterable<Selection>;
  positionOf(row: RowRef): number | undefined;
}

/** One log's matches, in the order of its files. */
export class MatchList implements MatchOrder {
  readonly length: number;
  readonly selections: Selection[];
  /** The position of each selection's first row. */
  readonly starts: number[] = [];

  constructor(selections: readonly Selection[]) {
    this.selections = selections.filter((selection) => sizeOf(selection) > 0);
    let length = 0;
    for (const selection of this.selections) {
      this.starts.push(length);
      length += sizeOf(selection);
    }
    this.length = length;
  }

  *slice(from: number, until: number): Generator<Selection> {
    for (let index = this.selectionAt(from); index < this.starts.length && this.starts[index]! < until; index++) {
      const { file, block, rows } = this.selections[index]!;
      const start = this.starts[index]!;
      yield { file, block, rows: rows.subarray(Math.max(0, from - start), until - start) };
    }
  }

  positionOf({ file, offset }: RowRef): number | undefined {
    const index = this.selections.findIndex((each) => each.file.path === file && offset < each.block.header.end);
    const selection = this.selections[index];
    if (!selection) return undefined;
    const { block, rows } = selection;
    const found = countWhile(rows.length, (at) => block.offsetOf(rows[at]!) < offset);
    return found < rows.length && block.offsetOf(rows[found]!) === offset ? this.starts[index]! + found : undefined;
  }

  /** The index of the selection that holds a position. */
  selectionAt(position: number): number {
    return Math.max(0, countWhile(this.starts.length, (index) => this.starts[index]! <= position) - 1);
  }
}

function sizeOf(selection: Selection): number {
  return selection.count ?? selection.rows.length;
}
