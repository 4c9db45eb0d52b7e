import { setTimeout as sleep } from "node:timers/promises";
import { CollectionIndex } from "./collection-index.js";
import { collectionOf } from "./collections.js";
import type { MemoryService, MemorySite } from "./memory-protocol.js";
import type { Embedder } from "./model/embedder.js";
import { modelSource } from "./model/model-source.js";
import type { ProgressListener } from "./progress.js";

const POLL_MS = 1000;
const LONGEST_RETRY_MS = 300_000;
/** The background spends at most a part in this many on looking, however many files the indexed pieces have. */
const LOOK_SHARE = 20;

export function memoryService(site: MemorySite, onProgress: ProgressListener): MemoryService {
  const models = new Map<string, () => Promise<Embedder>>();
  const indexes = new Map<string, CollectionIndex>();
  const kept = new Set<string>();

  function indexOf(name: string): CollectionIndex {
    const known = indexes.get(name);
    if (known && !known.isSpent) return known;
    const settings = collectionOf(site.manifest, name);
    const key = JSON.stringify([settings.model, settings.endpoint, settings.prefixes]);
    if (!models.has(key)) models.set(key, modelSource(settings, site, onProgress));
    const index = new CollectionIndex(settings, site, models.get(key)!, onProgress);
    indexes.set(name, index);
    return index;
  }

  async function keepIndexing(name: string): Promise<never> {
    for (let pauseMs = POLL_MS; ;) {
      try {
        const began = performance.now();
        const work = indexOf(name).catchUp();
        const lookMs = performance.now() - began;
        await work;
        pauseMs = Math.max(POLL_MS, Math.min(LOOK_SHARE * lookMs, 10 * POLL_MS));
      } catch {
        // The next recall tries for itself, and tells its caller why.
        pauseMs = Math.min(4 * pauseMs, LONGEST_RETRY_MS);
      }
      // Servers that looked in step would all embed each new memory.
      await sleep(pauseMs * (0.5 + Math.random()));
    }
  }

  return {
    recall: (name, request) => indexOf(name).recall(request),
    list: (name, selection, offset, limit) => indexOf(name).list(selection, offset, limit),
    index: (name) => indexOf(name).index(),
    keepIndexed(names) {
      for (const name of names) if (kept.size < kept.add(name).size) void keepIndexing(name);
    },
  };
}
