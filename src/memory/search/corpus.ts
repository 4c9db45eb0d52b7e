import { timeOf } from "../../runtime/typescript/memory-input.js";
import type { Memory, MemoryFilter } from "../../runtime/typescript/memory-types.js";
import { passagesOf } from "./chunks.js";
import { type Candidates, KeywordIndex } from "./keyword-index.js";
import { VectorTable } from "./vector-table.js";

/** What one reader asks for. */
export interface Selection extends MemoryFilter {
  /** The indexed pieces that this reader may read. */
  pieces: readonly string[];
}

const GONE = 0;
const REMEMBERED = 1;
const FROM_PIECE = 2;

/** All that a collection can recall. An entry keeps its number, and what a search reads is kept in columns. */
export class Corpus {
  readonly keywords = new KeywordIndex();
  readonly vectors = new VectorTable();
  readonly memories: Memory[] = [];
  /** Epoch milliseconds. An entry with no time is taken for very old. */
  readonly times: number[] = [];
  private readonly kinds: number[] = [];
  /** An entry's passages are in `rows` from its start to that of the next. */
  private readonly starts = [0];
  private readonly rows: number[] = [];
  private passagesInUse = 0;

  /** Whether most of what it holds is for entries that are gone. */
  get isWasteful(): boolean {
    return Math.max(this.rows.length, this.vectors.size) > 2 * this.passagesInUse + 1000;
  }

  add(memory: Memory): number {
    this.times.push(Date.parse(memory.time ?? "") || 0);
    this.kinds.push(memory.source ? FROM_PIECE : REMEMBERED);
    this.keywords.add([memory.text, ...memory.tags].join(" "));
    for (const passage of passagesOf(memory.text)) {
      this.rows.push(this.vectors.use(passage));
      this.passagesInUse++;
    }
    this.starts.push(this.rows.length);
    return this.memories.push(memory) - 1;
  }

  attribute(entry: number, provenance: Pick<Memory, "agent" | "run" | "time">): void {
    Object.assign(this.memories[entry]!, provenance);
    this.times[entry] = Date.parse(provenance.time ?? "") || 0;
  }

  remove(entry: number): void {
    this.kinds[entry] = GONE;
    for (const row of this.rows.slice(this.starts[entry], this.starts[entry + 1])) {
      this.vectors.release(row);
      this.passagesInUse--;
    }
  }

  select({ pieces, agent, run, tags = [], after, before }: Selection): Candidates {
    const { kinds, memories, times } = this;
    const from = after === undefined ? -Infinity : timeOf(after);
    const until = before === undefined ? Infinity : timeOf(before);
    const isFiltered = agent !== undefined || run !== undefined || tags.length > 0;
    const fits = (memory: Memory): boolean =>
      (agent === undefined || memory.agent === agent) &&
      (run === undefined || memory.run === run) &&
      tags.every((tag) => memory.tags.includes(tag));

    const mask = new Uint8Array(kinds.length);
    let count = 0;
    for (let entry = 0; entry < kinds.length; entry++) {
      if (kinds[entry] === GONE || times[entry]! < from || times[entry]! >= until) continue;
      if (kinds[entry] === FROM_PIECE && !pieces.includes(memories[entry]!.source!.piece)) continue;
      if (isFiltered && !fits(memories[entry]!)) continue;
      mask[entry] = 1;
      count++;
    }
    return { mask, count };
  }

  /** For each entry, the cosine of its nearest passage. It is -Infinity if none is embedded. */
  similarities(query: Float32Array): Float32Array {
    const { rows, starts } = this;
    const cosines = this.vectors.similarities(query);
    const nearest = new Float32Array(this.kinds.length).fill(-Infinity);
    for (let entry = 0, at = 0; entry < nearest.length; entry++) {
      for (const end = starts[entry + 1]!; at < end; at++) {
        const cosine = cosines[rows[at]!]!;
        if (cosine > nearest[entry]!) nearest[entry] = cosine;
      }
    }
    return nearest;
  }

  /** The cosine between the first passages of two entries. It is NaN unless both are embedded. */
  similarityOf(a: number, b: number): number {
    return this.vectors.similarityOf(this.rows[this.starts[a]!]!, this.rows[this.starts[b]!]!);
  }

  /** For sorting. Of two with one time, the later in the file is the newer. */
  readonly newestFirst = (a: number, b: number): number => this.times[b]! - this.times[a]! || b - a;
}
