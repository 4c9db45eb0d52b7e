import type { RecalledMemory } from "../../runtime/typescript/memory-types.js";
import type { Corpus } from "./corpus.js";
import type { Candidates } from "./keyword-index.js";
import { levelledVersions, type Match } from "./versions.js";

const KEYWORD_SHARE = 0.25;
/** When the query has a code that some memory has too. */
const CODE_SHARE = 0.7;
/** What is left of a very old memory's score. Age decides between close matches, and never buries the only good one. */
const LEAST_RECENCY = 2 / 3;
/** How far an importance of 0 or 1 moves the score. */
const IMPORTANCE_EFFECT = 0.2;
/** With this many, the least similar is taken to be unrelated. Some models put unrelated texts at 0.7, others at 0. */
const ENOUGH_TO_CALIBRATE = 10;
/** How many more than the limit are kept in view, for a newer version among them. */
const RUNNERS_UP = 50;
const DAY_MS = 86_400_000;

export interface Search {
  query: string;
  /** Undefined to go by keywords alone. */
  vector: Float32Array | undefined;
  candidates: Candidates;
  limit: number;
  halfLifeDays: number | undefined;
  now: number;
}

interface Scored extends Match {
  score: number;
}

/** The best entries, best first. By keywords alone, an entry with no word of the query is left out. */
export function rank(
  corpus: Corpus,
  { query, vector, candidates, limit, halfLifeDays, now }: Search,
): RecalledMemory[] {
  const { mask } = candidates;
  const { scores: keywords, foundCode } = corpus.keywords.search(query, candidates);
  const cosines = vector ? corpus.similarities(vector) : new Float32Array(mask.length).fill(-Infinity);
  const unrelated = unrelatedCosine(cosines, candidates);
  const share = foundCode ? CODE_SHARE : KEYWORD_SHARE;
  const halfLifeMs = (halfLifeDays ?? Infinity) * DAY_MS;

  function recencyOf(entry: number): number {
    const halfLives = Math.max(0, now - corpus.times[entry]!) / halfLifeMs;
    return 1 - (1 - LEAST_RECENCY) * (1 - 0.5 ** halfLives);
  }
  const importanceOf = (entry: number): number => 1 + IMPORTANCE_EFFECT * (2 * corpus.memories[entry]!.importance - 1);
  const matchOf = (entry: number, relevance: number): Scored => ({
    entry,
    relevance,
    score: relevance * recencyOf(entry) * importanceOf(entry),
  });
  const bestFirst = (a: Scored, b: Scored): number => b.score - a.score || corpus.newestFirst(a.entry, b.entry);

  const kept = limit + RUNNERS_UP;
  let best: Scored[] = [];
  let bar = 0;
  for (let entry = mask.length - 1; entry >= 0; entry--) {
    const cosine = cosines[entry]!;
    const keyword = keywords[entry]!;
    if (mask[entry] === 0 || (cosine === -Infinity && keyword === 0)) continue;
    const meaning = Math.min(1, Math.max(0, (cosine - unrelated) / (1 - unrelated)));
    const relevance = cosine === -Infinity ? keyword : (1 - share) * meaning + share * keyword;
    if (relevance * (1 + IMPORTANCE_EFFECT) < bar) continue;
    const match = matchOf(entry, relevance);
    if (match.score < bar || best.push(match) < 2 * kept) continue;
    best = best.sort(bestFirst).slice(0, kept);
    bar = best.at(-1)!.score;
  }
  best = best.sort(bestFirst).slice(0, kept);

  const levelled = levelledVersions(corpus, best, { limit, keywords, foundCode, unrelated, halfLifeMs });

  return levelled
    .map(({ entry, relevance }) => matchOf(entry, relevance))
    .sort(bestFirst)
    .slice(0, limit)
    .map(({ entry, relevance, score }) => {
      const memory = corpus.memories[entry]!;
      const similarity = cosines[entry] === -Infinity ? null : rounded(cosines[entry]!);
      const parts = {
        similarity,
        keyword: rounded(keywords[entry]!),
        relevance: rounded(relevance),
        recency: rounded(recencyOf(entry)),
        importance: rounded(importanceOf(entry)),
      };
      return { ...memory, score: rounded(score), parts, tokens: Math.ceil(Buffer.byteLength(memory.text) / 4) };
    });
}

function unrelatedCosine(cosines: Float32Array, { mask, count }: Candidates): number {
  let [least, most] = [1, 0];
  for (let entry = 0; entry < mask.length; entry++) {
    const cosine = cosines[entry]!;
    if (mask[entry] === 0 || cosine === -Infinity) continue;
    if (cosine < least) least = cosine;
    if (cosine > most) most = cosine;
  }
  // If all are about equally near, they are as likely to be all related.
  return count < ENOUGH_TO_CALIBRATE ? 0 : Math.max(0, Math.min(least, most - 0.15));
}

/** Every further digit would cost a model a token, and say nothing. */
function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}
