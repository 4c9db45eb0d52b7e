import { countOf } from "../base/quantities.js";
import { messageOf } from "../base/refusal.js";
import { FileStore } from "../runtime/typescript/file-store.js";
import {
  type CollectionSettings,
  DEFAULT_RECALL_LIMIT,
  MAX_RECALL_LIMIT,
  type RecallAnswer,
  type RecalledMemory,
} from "../runtime/typescript/memory-types.js";
import { PieceType } from "../runtime/typescript/piece-type.js";
import { ownPieceOf } from "./collections.js";
import type { IndexReport, MemoryPage, MemorySite, RecallRequest } from "./memory-protocol.js";
import type { Embedder } from "./model/embedder.js";
import { type ProgressListener, throttled } from "./progress.js";
import { Corpus, type Selection } from "./search/corpus.js";
import { Indexer } from "./search/indexer.js";
import { rank } from "./search/ranking.js";
import { IndexedPiece } from "./sources/indexed-piece.js";
import { Remembered } from "./sources/remembered.js";
import type { Source } from "./sources/source.js";

/** More than any model in common use reads of a query. Keywords go by all of it. */
const EMBEDDED_QUERY_LENGTH = 2000;

/** One collection as it is on disk, with its keywords and vectors. Every call first reads what is new. */
export class CollectionIndex {
  private readonly corpus = new Corpus();
  private readonly sources: Source[];
  private readonly file: string;
  private indexer: Indexer | undefined;
  /** It holds much that is gone, and has just left only the rest in the cache: another should take its place. */
  isSpent = false;

  constructor(
    private readonly settings: CollectionSettings,
    { manifest, root }: MemorySite,
    private readonly model: () => Promise<Embedder>,
    private readonly onProgress: ProgressListener,
  ) {
    const store = new FileStore(root, manifest.events.file, manifest.locks);
    const pieces = manifest.pieces.filter(({ name }) => settings.pieces.includes(name));
    const own = new PieceType(ownPieceOf(manifest, settings.name), manifest);
    this.file = store.siteOf(own.spec.file).file;
    this.sources = [
      new Remembered(this.corpus, store, own),
      ...pieces.map(
        (piece) => new IndexedPiece(this.corpus, store, new PieceType(piece, manifest), manifest.events.file),
      ),
    ];
  }

  async recall(request: RecallRequest): Promise<RecallAnswer> {
    const { query, maxTokens, limit = maxTokens === undefined ? DEFAULT_RECALL_LIMIT : MAX_RECALL_LIMIT } = request;
    this.refresh();
    let vector: Float32Array | undefined;
    const prepare = async (): Promise<void> => {
      const embedder = await this.model();
      [vector] = await embedder.embed([query.slice(0, EMBEDDED_QUERY_LENGTH).replace(/\p{Cs}$/u, "")], "query");
      this.indexerOf(embedder).requireDimensions(vector!.length);
      // The second round is for a piece that changed during the first.
      await this.fill(embedder);
      await this.fill(embedder);
    };
    const isEmpty = this.corpus.select(request).count === 0;
    const hitch = isEmpty ? undefined : await hitchOf(prepare(), request.patienceMs);

    const candidates = this.corpus.select(request);
    const { halfLifeDays } = this.settings;
    const ranked = rank(this.corpus, { query, vector, candidates, limit, halfLifeDays, now: Date.now() });
    const results = within(ranked, maxTokens ?? Infinity);
    const lack = vector ? "Some memories are not indexed, and were matched" : "With no model at hand, this was matched";
    const notice = [
      hitch && `${lack} by keywords alone. ${hitch}`,
      ranked.length > 0 && results.length === 0 && `No memory fits in ${countOf(maxTokens!, "token")}.`,
      this.problemText(request),
    ]
      .filter(Boolean)
      .join(" ");
    return { results, mode: vector || isEmpty ? "semantic" : "keywords", ...(notice && { notice }) };
  }

  list(selection: Selection, offset: number, limit: number): MemoryPage {
    this.refresh();
    const { mask, count } = this.corpus.select(selection);
    const entries = [...mask.keys()].filter((entry) => mask[entry]).sort(this.corpus.newestFirst);
    const memories = entries.slice(offset, offset + limit).map((entry) => this.corpus.memories[entry]!);
    const notice = this.problemText(selection);
    return { memories, total: count, ...(notice && { notice }) };
  }

  /** Also fetches the model of a collection that is still empty. */
  async index(): Promise<IndexReport> {
    this.refresh();
    const embedded = await this.fill(await this.model());
    return {
      model: this.settings.model,
      memories: this.corpus.select({ pieces: this.settings.pieces }).count,
      embedded,
    };
  }

  async catchUp(): Promise<void> {
    this.refresh();
    if (this.corpus.vectors.missing.size > 0) await this.fill(await this.model());
  }

  private refresh(): void {
    for (const source of this.sources) source.refresh();
  }

  private indexerOf(embedder: Embedder): Indexer {
    return (this.indexer ??= new Indexer(this.corpus.vectors, embedder, this.file));
  }

  private async fill(embedder: Embedder): Promise<number> {
    const indexer = this.indexerOf(embedder);
    const report = throttled(this.onProgress, false);
    const collection = this.settings.name;
    const embedded = await indexer.fill((done, total) => report({ kind: "index", collection, done, total }));
    // Waiting for new work spares the cache of a file that is only away for a moment, as during a checkout.
    if (embedded > 0 && this.corpus.isWasteful && !this.isSpent) this.isSpent = indexer.compact();
    return embedded;
  }

  private problemText({ pieces }: Selection): string | undefined {
    const [first, ...others] = this.sources
      .flatMap((source) => source.problems())
      .filter(({ piece }) => piece === undefined || pieces.includes(piece));
    const more = others.length > 0 ? ` There ${others.length === 1 ? "is" : "are"} ${others.length} more like it.` : "";
    return first && `Something was left out. ${first.message}${more}`;
  }
}

/** Why some work has not finished, if it fails or outlasts the patience. It goes on either way. */
async function hitchOf(work: Promise<void>, patienceMs: number | undefined): Promise<string | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<string>((resolve) => {
    if (patienceMs === undefined) return;
    timer = setTimeout(resolve, patienceMs, "Fetching the model or indexing is still under way: try again soon.");
  });
  return Promise.race([work.then(() => undefined, messageOf), late]).finally(() => clearTimeout(timer));
}

/** One that is too long is passed over, so that it does not keep out all that follow. */
function within(ranked: RecalledMemory[], maxTokens: number): RecalledMemory[] {
  let left = maxTokens;
  return ranked.filter(({ tokens }) => tokens <= left && (left -= tokens) >= 0);
}
