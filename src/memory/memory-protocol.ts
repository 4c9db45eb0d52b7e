import type { Manifest } from "../runtime/typescript/manifest.js";
import type { Memory, RecallAnswer, RecallOptions } from "../runtime/typescript/memory-types.js";
import type { ModelSurroundings } from "./model/model-source.js";
import type { MemoryProgress } from "./progress.js";
import type { Selection } from "./search/corpus.js";

export interface MemorySite extends ModelSurroundings {
  manifest: Manifest;
  root: string;
}

export interface MemoryPage {
  /** Newest first. */
  memories: Memory[];
  total: number;
  notice?: string;
}

export interface IndexReport {
  model: string;
  /** With the chunks of pieces. */
  memories: number;
  /** The passages that were not in the cache. */
  embedded: number;
}

export type RecallRequest = Selection & RecallOptions & { query: string; patienceMs: number | undefined };

/** What the worker does. Rights and options were checked before. */
export interface MemoryService {
  recall(collection: string, request: RecallRequest): Promise<RecallAnswer>;
  list(collection: string, selection: Selection, offset: number, limit: number): MemoryPage;
  index(collection: string): Promise<IndexReport>;
  keepIndexed(collections: string[]): void;
}

export interface MemoryEvents {
  progressed(progress: MemoryProgress): void;
}
