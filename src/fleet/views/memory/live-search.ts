import { messageOf } from "../../../base/refusal.js";
import { MemoryEngine } from "../../../memory/memory-engine.js";
import type { MemorySite } from "../../../memory/memory-protocol.js";
import type { MemoryProgress } from "../../../memory/progress.js";
import { MAX_RECALL_LIMIT, type RecalledMemory } from "../../../runtime/typescript/memory-types.js";
import type { Filter, ModelState } from "./memory-view-types.js";

/** Long enough to embed the query between two batches of the index. */
const INTERIM_PATIENCE_MS = 600;

export interface Search {
  collection: string;
  query: string;
  filter: Filter;
}

export interface Found {
  search: Search;
  results: RecalledMemory[];
  /** Why they went by keywords alone. */
  fallback?: string;
  notice?: string;
}

/**
 * Searches without keeping its caller waiting: `onChange` tells when there is more to show. It recalls as the
 * operator, straight from the engine, so nothing is logged.
 */
export class LiveSearch {
  private readonly engine: MemoryEngine;
  private found?: Found;
  /** What `found` is the whole answer to. */
  private settled?: string;
  private underWay?: Search;
  private isAskingMeanwhile = false;
  private progress?: MemoryProgress;

  constructor(
    site: MemorySite,
    private readonly onChange: () => void,
  ) {
    this.engine = new MemoryEngine({ ...site, onProgress: (progress) => this.progressed(progress) });
  }

  /** A search that only takes in new memories is not worth a mention. */
  get work(): ModelState["work"] {
    const isNew = this.underWay && !this.hasAnswered(this.underWay);
    return this.progress ?? (isNew ? { kind: "search" } : undefined);
  }

  /** The latest results, which may still be those of the search before. `revision` is that of the collection. */
  ask(search: Search, revision: number): Found | undefined {
    const wanted = JSON.stringify([search, revision]);
    if (!this.underWay && this.settled !== wanted) void this.settle(search, wanted);
    else if (this.progress && !this.isAskingMeanwhile && !this.hasAnswered(search)) void this.askMeanwhile(search);
    return this.found?.search.collection === search.collection ? this.found : undefined;
  }

  /** Lets the next search begin with no results, and not with those of a query that was cleared. */
  clear(): void {
    this.found = this.settled = undefined;
  }

  dispose(): void {
    void this.engine.dispose();
  }

  private hasAnswered(search: Search): boolean {
    return JSON.stringify(search) === JSON.stringify(this.found?.search);
  }

  private async settle(search: Search, wanted: string): Promise<void> {
    this.underWay = search;
    this.found = await this.recall(search);
    this.settled = wanted;
    this.underWay = this.progress = undefined;
    this.onChange();
  }

  /** A download or a long index can take minutes, and keywords need neither. */
  private async askMeanwhile(search: Search): Promise<void> {
    this.isAskingMeanwhile = true;
    const { results } = await this.recall(search, INTERIM_PATIENCE_MS);
    this.isAskingMeanwhile = false;
    if (this.progress) this.found = { search, results };
    this.onChange();
  }

  private async recall(search: Search, patienceMs?: number): Promise<Found> {
    const { agent, run, tag, after, before } = search.filter;
    const dateOf = (ms: number | undefined): Date | undefined => (ms === undefined ? undefined : new Date(ms));
    const tags = tag === undefined ? undefined : [tag];
    const options = { limit: MAX_RECALL_LIMIT, agent, run, tags, after: dateOf(after), before: dateOf(before) };
    try {
      const { collection, query } = search;
      const { results, mode, notice } = await this.engine.recall(collection, query, options, "operator", {
        patienceMs,
      });
      return mode === "keywords" ? { search, results, fallback: notice } : { search, results, notice };
    } catch (error) {
      return { search, results: [], notice: messageOf(error) };
    }
  }

  private progressed(progress: MemoryProgress): void {
    if (!this.underWay) return;
    const last = this.progress;
    const goesOn = progress.kind === "index" && last?.kind === "index" && last.collection === progress.collection;
    // Each waiting search counts from what was left when it came.
    const earlier = goesOn ? Math.max(0, last.total - progress.total) : 0;
    this.progress = { ...progress, done: progress.done + earlier, total: progress.total + earlier };
    this.onChange();
  }
}
