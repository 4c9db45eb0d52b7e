import { queryTermsOf, termsOf } from "./terms.js";

/** BM25's two constants, both low: in a short memory it matters most that a word is there at all. */
const SATURATION = 0.5;
const LENGTH_EFFECT = 0.5;
const WEIGHTS = { word: 1, number: 2, code: 3 };
/** Codes that some memory has outweigh the rest of the query by this much, however long that is. */
const CODES_TO_REST = 6;

/** The entries that a search may see. */
export interface Candidates {
  /** 1 or 0 for each entry. */
  mask: Uint8Array;
  count: number;
}

export interface KeywordScores {
  /** From 0 to 1 for each entry. */
  scores: Float32Array;
  /** Whether the query has a code that some candidate has too. */
  foundCode: boolean;
}

/** BM25 over entries that are numbered in the order of their adding. */
export class KeywordIndex {
  /** For each term, pairs of an entry and how often it has the term. */
  private readonly postings = new Map<string, number[]>();
  private readonly lengths: number[] = [];

  add(text: string): void {
    const entry = this.lengths.length;
    const terms = termsOf(text);
    this.lengths.push(terms.length);
    for (const term of terms) {
      const pairs = this.postings.get(term);
      if (!pairs) this.postings.set(term, [entry, 1]);
      else if (pairs[pairs.length - 2] === entry) pairs[pairs.length - 1]!++;
      else pairs.push(entry, 1);
    }
  }

  /** Only candidates are counted, so a score says nothing of what its reader may not see. */
  search(query: string, { mask, count }: Candidates): KeywordScores {
    const { lengths } = this;
    const scores = new Float32Array(lengths.length);
    let words = 0;
    for (let entry = 0; entry < lengths.length; entry++) words += lengths[entry]! * mask[entry]!;

    const terms = queryTermsOf(query).map(({ term, kind }) => {
      const pairs = this.postings.get(term) ?? [];
      let holders = 0;
      for (let at = 0; at < pairs.length; at += 2) holders += mask[pairs[at]!]!;
      // A word that no memory has counts as the rarest that one could have, and no more.
      const rarity = Math.log(1 + (count - Math.max(holders, 1) + 0.5) / (Math.max(holders, 1) + 0.5));
      return { pairs, weight: WEIGHTS[kind] * rarity, isFoundCode: kind === "code" && holders > 0 };
    });
    const weightOf = (some: typeof terms): number => some.reduce((sum, { weight }) => sum + weight, 0);
    const codes = terms.filter(({ isFoundCode }) => isFoundCode);
    const boost = Math.max(1, CODES_TO_REST * (weightOf(terms) / weightOf(codes) - 1));
    for (const code of codes) code.weight *= boost;
    const total = weightOf(terms);
    const perWord = (SATURATION * LENGTH_EFFECT * count) / words;
    for (const { pairs, weight } of terms) {
      for (let at = 0; at < pairs.length; at += 2) {
        const entry = pairs[at]!;
        const repeats = pairs[at + 1]!;
        if (mask[entry] === 0) continue;
        const damping = SATURATION * (1 - LENGTH_EFFECT) + perWord * lengths[entry]!;
        scores[entry]! += ((weight / total) * repeats) / (repeats + damping);
      }
    }
    return { scores, foundCode: codes.length > 0 };
  }
}
