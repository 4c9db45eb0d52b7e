import { join } from "node:path";
import { MemoryEngine } from "../../src/memory/memory-engine.js";
import type { Embedder } from "../../src/memory/model/embedder.js";
import { queryTermsOf, termsOf } from "../../src/memory/search/terms.js";
import { printTable, timed, verdict } from "../report.js";
import { COLLECTION, memoryFleet } from "./memory-fleet.js";
import { recallSet } from "./recall-set.js";

/** How often the wanted memory is among the first five, and first, by each way of searching. */
export async function measureQuality(folder: string, embedder: Embedder): Promise<void> {
  const { memories, queries } = recallSet();
  const blended = new MemoryEngine(memoryFleet(join(folder, "blended"), memories));
  const keywords = new MemoryEngine(memoryFleet(join(folder, "keywords"), memories, { model: "./absent" }));
  const indexMs = await timed(() => blended.index(COLLECTION));
  const vectors = await embedder.embed(memories, "document");

  async function idsFrom(engine: MemoryEngine, query: string, expected: string): Promise<number[]> {
    const { results, mode, notice } = await engine.recall(COLLECTION, query, { limit: 5 }, "operator");
    if (mode !== expected) throw new Error(`The search went by ${mode}. ${notice}`);
    return results.map(({ id }) => Number(id));
  }

  const outcomes: { kind: string; places: number[] }[] = [];
  for (const { text, wanted } of queries) {
    const [query] = await embedder.embed([text], "query");
    const cosines = vectors.map((vector) => vector.reduce((sum, value, at) => sum + value * query![at]!, 0));
    const nearest = [...cosines.keys()].sort((a, b) => cosines[b]! - cosines[a]!).slice(0, 5);
    const found = [await idsFrom(keywords, text, "keywords"), nearest, await idsFrom(blended, text, "semantic")];
    outcomes.push({ kind: kindOf(text, memories[wanted]!), places: found.map((ids) => ids.indexOf(wanted)) });
  }
  await Promise.all([blended.dispose(), keywords.dispose()]);

  const kinds = [...new Set(outcomes.map(({ kind }) => kind))].sort();
  const groups = [
    ...kinds.map((name) => ({ name, cases: outcomes.filter(({ kind }) => kind === name) })),
    { name: "All", cases: outcomes },
  ];
  for (const depth of [5, 1]) {
    const rows = groups.map(({ name, cases }) => {
      const shares = [0, 1, 2].map(
        (way) => cases.filter(({ places }) => places[way]! >= 0 && places[way]! < depth).length / cases.length,
      );
      return [
        name,
        cases.length,
        ...shares.map((share) => share.toFixed(2)),
        name === "All" ? verdict(shares[2]! > shares[0]!) : "",
      ];
    });
    const header = [
      "What the query shares with its memory",
      "Queries",
      "Keywords alone",
      "Cosine alone",
      "Blended",
      "Beats keywords",
    ];
    printTable(`Recall@${depth} among ${memories.length} memories`, header, rows);
  }
  console.log(`Indexing them took ${Math.round(indexMs)} ms, with the loading of the model.\n`);
}

function kindOf(query: string, memory: string): string {
  const words = new Set(termsOf(memory));
  const shared = queryTermsOf(query).filter(({ term }) => words.has(term));
  return shared.some(({ kind }) => kind !== "word") ? "A code or number" : shared.length > 0 ? "Some words" : "No word";
}
