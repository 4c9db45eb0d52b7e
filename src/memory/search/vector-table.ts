import { createHash } from "node:crypto";
import { VectorBlock } from "./vector-block.js";

export const KEY_BYTES = 16;

/** The first bytes of a text's SHA-256, as Latin-1. */
export function keyOf(text: string): string {
  return createHash("sha256").update(text).digest().toString("latin1", 0, KEY_BYTES);
}

export interface KeyedVector {
  key: string;
  bytes: Uint8Array;
}

/** A passage that some entry has, or had, or that another process has embedded. */
export interface Passage {
  key: string;
  row: number;
  text: string;
  users: number;
  isEmbedded: boolean;
}

/** One vector for each distinct passage, whichever comes first: the passage or its vector. */
export class VectorTable {
  private readonly byKey = new Map<string, Passage>();
  private readonly rows: Passage[] = [];
  private block: VectorBlock | undefined;
  /** In use, and without a vector. */
  readonly missing = new Set<Passage>();

  get dimensions(): number | undefined {
    return this.block?.dimensions;
  }

  get size(): number {
    return this.rows.length;
  }

  /** Gives the passage's row. */
  use(text: string): number {
    const passage = this.passageOf(keyOf(text));
    passage.text = text;
    passage.users++;
    if (!passage.isEmbedded) this.missing.add(passage);
    return passage.row;
  }

  release(row: number): void {
    const passage = this.rows[row]!;
    if (--passage.users === 0) this.missing.delete(passage);
  }

  /** A vector of another length than the rest means another model behind the same name, so the rest are dropped. */
  set({ key, bytes }: KeyedVector): void {
    if (bytes.length / 4 !== this.dimensions) this.clear(bytes.length / 4);
    const passage = this.passageOf(key);
    this.block!.bytesOf(passage.row).set(bytes);
    passage.isEmbedded = true;
    this.missing.delete(passage);
  }

  clear(dimensions: number): void {
    this.block = new VectorBlock(dimensions);
    for (const passage of this.rows) {
      passage.isEmbedded = false;
      if (passage.users > 0) this.missing.add(passage);
    }
  }

  /** The cosine with each row. For a missing one it is NaN, or past the end. */
  similarities(query: Float32Array): Float32Array {
    const cosines = query.length === this.dimensions ? this.block!.products(query) : new Float32Array();
    for (const { row } of this.missing) cosines[row] = NaN;
    return cosines;
  }

  /** NaN unless both rows are embedded. */
  similarityOf(a: number, b: number): number {
    if (!this.rows[a]?.isEmbedded || !this.rows[b]?.isEmbedded) return NaN;
    const floatsOf = (row: number): Float32Array => {
      const { buffer, byteOffset } = this.block!.bytesOf(row);
      return new Float32Array(buffer, byteOffset, this.dimensions);
    };
    const theirs = floatsOf(b);
    return floatsOf(a).reduce((sum, value, at) => sum + value * theirs[at]!, 0);
  }

  *inUse(): Iterable<KeyedVector> {
    for (const { key, row, users, isEmbedded } of this.rows) {
      if (users > 0 && isEmbedded) yield { key, bytes: this.block!.bytesOf(row) };
    }
  }

  private passageOf(key: string): Passage {
    let passage = this.byKey.get(key);
    if (!passage) {
      passage = { key, row: this.rows.length, text: "", users: 0, isEmbedded: false };
      this.byKey.set(key, passage);
      this.rows.push(passage);
    }
    return passage;
  }
}
