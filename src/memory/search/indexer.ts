import { randomInt } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Embedder } from "../model/embedder.js";
import { VectorFile } from "./vector-file.js";
import type { Passage, VectorTable } from "./vector-table.js";

/** Fills a table from the cache, and embeds what no process has yet. */
export class Indexer {
  private readonly file: VectorFile;
  private lastBatch: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly table: VectorTable,
    private readonly embedder: Embedder,
    collectionFile: string,
  ) {
    this.file = new VectorFile(collectionFile, embedder.id);
  }

  /** Gives how many passages it embedded. Those that come meanwhile are left, so that a busy fleet cannot hold it up. */
  async fill(onProgress: (done: number, total: number) => void): Promise<number> {
    if (this.table.missing.size > 0) this.readCache();
    // Each process takes its own order, so several share the work, each finding the others' in the cache.
    const waiting = shuffled([...this.table.missing]);
    const total = waiting.length;
    let embedded = 0;
    while (waiting.length > 0) {
      const batch = this.lastBatch.then(() => this.embedSome(waiting));
      this.lastBatch = batch.catch(() => undefined);
      embedded += await batch;
      onProgress(waiting.length === 0 ? total : Math.max(0, total - this.table.missing.size), total);
    }
    return embedded;
  }

  /** An endpoint may put another model behind a name. Its vectors are then of another length, with luck. */
  requireDimensions(dimensions: number): void {
    if (this.table.dimensions === undefined) this.readCache();
    if ((this.table.dimensions ?? dimensions) === dimensions) return;
    this.table.clear(dimensions);
    this.file.replace([]);
  }

  /** Leaves in the cache only what is in use. False if the cache cannot be written. */
  compact(): boolean {
    return this.file.replace(this.table.inUse());
  }

  private readCache(): void {
    this.file.readNew((vector) => this.table.set(vector));
  }

  private async embedSome(waiting: Passage[]): Promise<number> {
    await nextTurn();
    this.readCache();
    const batch: Passage[] = [];
    while (waiting.length > 0 && batch.length < this.embedder.batchSize) {
      const passage = waiting.pop()!;
      if (this.table.missing.has(passage)) batch.push(passage);
    }
    if (batch.length === 0) return 0;
    const texts = batch.map(({ text }) => text);
    const vectors = await this.embedder.embed(texts, "document");
    this.requireDimensions(vectors[0]!.length);
    const keyed = batch.map(({ key }, index) => ({ key, bytes: new Uint8Array(vectors[index]!.buffer) }));
    for (const vector of keyed) this.table.set(vector);
    this.file.append(keyed);
    return batch.length;
  }
}

function shuffled<T>(items: T[]): T[] {
  for (let last = items.length - 1; last > 0; last--) {
    const other = randomInt(last + 1);
    [items[last], items[other]] = [items[other]!, items[last]!];
  }
  return items;
}
