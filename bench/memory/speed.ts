import { join } from "node:path";
import { MemoryEngine } from "../../src/memory/memory-engine.js";
import { type Embedder, unitVector } from "../../src/memory/model/embedder.js";
import { VectorFile } from "../../src/memory/search/vector-file.js";
import { keyOf } from "../../src/memory/search/vector-table.js";
import { median, printTable, timed, verdict } from "../report.js";
import { COLLECTION, memoryFleet } from "./memory-fleet.js";
import { recallSet } from "./recall-set.js";

const SIZE = 100_000;
/** These are left out of the cache, for the model to embed before the restart. */
const FRESH = 50;
const ROUNDS = 60;

/** Embedding them all would take half an hour. So each joins two real memories, and its vector is the mean of theirs. */
export async function measureSpeed(folder: string, embedder: Embedder): Promise<void> {
  const { memories, queries } = recallSet();
  const real = await embedder.embed(memories, "document");
  const dimensions = real[0]!.length;
  const matrix = new Float32Array(SIZE * dimensions);
  const rowOf = (index: number): Float32Array => matrix.subarray(index * dimensions, (index + 1) * dimensions);
  const texts = Array.from({ length: SIZE }, (_, index) => {
    const [a, b] = [index % memories.length, Math.floor(index / memories.length) % memories.length];
    rowOf(index).set(unitVector(real[a]!.map((value, at) => value + real[b]![at]!)));
    return `${memories[a]} ${memories[b]} Seen in case ${index}.`;
  });
  const site = memoryFleet(folder, texts, { halfLifeDays: 30 });
  const cache = new VectorFile(join(site.root, "memory", `${COLLECTION}.jsonl`), embedder.id);
  cache.append(
    texts
      .slice(FRESH)
      .map((text, at) => ({ key: keyOf(text), bytes: new Uint8Array(rowOf(FRESH + at).slice().buffer) })),
  );

  const first = new MemoryEngine(site);
  const before = await first.index(COLLECTION);
  await first.dispose();
  const engine = new MemoryEngine(site);
  let embedded = NaN;
  const restartMs = await timed(async () => ({ embedded } = await engine.index(COLLECTION)));

  const samples: Record<"scan" | "recall" | "filtered", number[]> = { scan: [], recall: [], filtered: [] };
  // They take turns, so that other load on the machine weighs on all. The first rounds warm them up.
  for (const [round, { text }] of queries.slice(0, ROUNDS + 10).entries()) {
    const [query] = await embedder.embed([text], "query");
    const search = async (filter: object): Promise<void> => {
      const { results, mode, notice } = await engine.recall(COLLECTION, text, filter, "operator");
      if (results.length !== 5 || mode !== "semantic" || notice) throw new Error(`The search fell short. ${notice}`);
    };
    const times = {
      scan: await timed(() => plainScan(matrix, query!)),
      recall: await timed(() => search({})),
      filtered: await timed(() => search({ agent: "a", after: "2000-01-01" })),
    };
    if (round >= 10) for (const way of ["scan", "recall", "filtered"] as const) samples[way].push(times[way]);
  }
  await engine.dispose();

  const scanMs = median(samples.scan);
  const row = (name: string, ms: number) => [name, ms, ms / scanMs, verdict(ms <= 1.5 * scanMs)];
  printTable(
    "A search of 100,000 memories, median",
    ["", "ms", "Ratio", "At most 1.5"],
    [
      ["Plain scan of a Float32Array, with the query's vector given", scanMs, 1, ""],
      row("A whole recall, with the embedding of its query", median(samples.recall)),
      row("The same, with filters that all pass", median(samples.filtered)),
    ],
  );
  printTable(
    "A restart",
    ["Embedded before it", "Embedded after it", "ms to read memories and cache", "Nothing again"],
    [[before.embedded, embedded, restartMs, verdict(before.embedded === FRESH && embedded === 0)]],
  );
}

function plainScan(matrix: Float32Array, query: Float32Array): number {
  const dimensions = query.length;
  let [best, bestRow] = [-Infinity, -1];
  for (let row = 0, start = 0; start < matrix.length; row++, start += dimensions) {
    let sum = 0;
    for (let at = 0; at < dimensions; at++) sum += matrix[start + at]! * query[at]!;
    if (sum > best) [best, bestRow] = [sum, row];
  }
  return bestRow;
}
