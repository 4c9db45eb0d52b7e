import type { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { messageOf, Refusal } from "../base/refusal.js";
import { channelTo, startWorker } from "../base/worker-thread.js";
import { requireFilter, requireRecall } from "../runtime/typescript/memory-input.js";
import type { MemoryFilter, RecallAnswer, RecallOptions } from "../runtime/typescript/memory-types.js";
import { collectionOf, piecesFor, type Reader } from "./collections.js";
import type { IndexReport, MemoryEvents, MemoryPage, MemoryService, MemorySite } from "./memory-protocol.js";
import type { ProgressListener } from "./progress.js";

const PAGE_SIZE = 50;

export interface EngineOptions extends MemorySite {
  onProgress?: ProgressListener | undefined;
}

export interface Waiting {
  signal?: AbortSignal | undefined;
  /** After this long a recall stops waiting for the model and the index, and says what it lacks. */
  patienceMs?: number | undefined;
}

export interface ListOptions extends MemoryFilter {
  offset?: number | undefined;
  limit?: number | undefined;
}

interface Thread {
  worker: Worker;
  remote: BirpcReturn<MemoryService, MemoryEvents>;
}

/**
 * Searches a fleet's memory in a worker thread, which starts at the first call and never keeps an idle process alive.
 * It writes only in the cache folder, and logs nothing.
 */
export class MemoryEngine {
  private thread: Thread | undefined;
  private readonly kept = new Set<string>();
  private calls = 0;
  private isDisposed = false;

  constructor(private readonly options: EngineOptions) {}

  /** It sees every memory that was acknowledged before it. */
  async recall(
    collection: string,
    query: string,
    options: RecallOptions,
    reader: Reader,
    waiting: Waiting = {},
  ): Promise<RecallAnswer> {
    const pieces = piecesFor(this.options.manifest, collection, reader);
    requireRecall(collection, query, options);
    const request = { ...options, query, pieces, patienceMs: waiting.patienceMs };
    return this.call((remote) => remote.recall(collection, request), waiting.signal);
  }

  /** It needs no model. */
  async list(collection: string, options: ListOptions, reader: Reader): Promise<MemoryPage> {
    const { offset = 0, limit = PAGE_SIZE, ...filter } = options;
    const pieces = piecesFor(this.options.manifest, collection, reader);
    requireFilter(collection, filter);
    return this.call((remote) => remote.list(collection, { ...filter, pieces }, offset, limit));
  }

  /** Fetches the model and embeds what is new. Unlike a recall, it fails if there is no model. */
  async index(collection: string): Promise<IndexReport> {
    collectionOf(this.options.manifest, collection);
    return this.call((remote) => remote.index(collection));
  }

  /** Indexes in the background from now on. No model is fetched for a collection that is empty. */
  keepIndexed(collections: readonly string[]): void {
    for (const name of collections) this.kept.add(collectionOf(this.options.manifest, name).name);
    if (this.kept.size > 0 && !this.isDisposed) void this.started().remote.keepIndexed([...this.kept]);
  }

  /** Calls that are still waiting are rejected. */
  async dispose(): Promise<void> {
    this.isDisposed = true;
    this.thread?.remote.$close(new Error("Memory was closed."));
    await this.thread?.worker.terminate();
  }

  private async call<T>(ask: (remote: Thread["remote"]) => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    if (this.isDisposed) throw new Refusal("Memory was closed.");
    const { worker, remote } = this.started();
    let abort = (): void => undefined;
    const aborted = new Promise<never>((_, reject) => (abort = () => reject(signal?.reason as Error)));
    signal?.addEventListener("abort", abort);
    this.calls++;
    worker.ref();
    try {
      // An error loses its class on the way here.
      return await Promise.race([ask(remote).catch((error) => Promise.reject(new Refusal(messageOf(error)))), aborted]);
    } finally {
      signal?.removeEventListener("abort", abort);
      if (--this.calls === 0) this.thread?.worker.unref();
    }
  }

  private started(): Thread {
    if (this.thread) return this.thread;
    const { manifest, root, specFolder, network, withoutModel, onProgress } = this.options;
    const workerData: MemorySite = { manifest, root, specFolder, network, withoutModel };
    const worker = startWorker("memory", workerData);
    const remote = createBirpc<MemoryService, MemoryEvents>(
      { progressed: (progress) => onProgress?.(progress) },
      { ...channelTo(worker), eventNames: ["keepIndexed"] },
    );
    worker.on("error", (error) => {
      this.thread = undefined;
      remote.$close(error);
    });
    worker.unref();
    if (this.kept.size > 0) void remote.keepIndexed([...this.kept]);
    return (this.thread = { worker, remote });
  }
}
