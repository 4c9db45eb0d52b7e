import { termsOf } from "../../../memory/search/terms.js";
import type { MarkedText } from "./memory-view-types.js";

const words = new Intl.Segmenter("en", { granularity: "word" });

/** Marks the words that the keyword index takes for words of the query: "Retried" for "retries". */
export function markerOf(query: string): (text: string) => MarkedText {
  const wanted = new Set(termsOf(query));
  return (text) => {
    const stretches: MarkedText = [];
    let end = 0;
    for (const { segment, index } of wanted.size > 0 ? words.segment(text) : []) {
      if (!termsOf(segment).some((term) => wanted.has(term))) continue;
      stretches.push(text.slice(end, index), segment);
      end = index + segment.length;
    }
    return [...stretches, text.slice(end)];
  };
}

export function markedWords(text: MarkedText): string[] {
  return text.filter((_, index) => index % 2 === 1);
}
