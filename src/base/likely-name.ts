import { distance } from "fastest-levenshtein";

const LONGEST_COMPARED = 200;

/** The known name that `typed` was probably meant to be, whatever its letter case and separators. */
export function likelyName(typed: string, known: Iterable<string>): string | undefined {
  if (typed.length > LONGEST_COMPARED) return undefined;
  const wanted = fold(typed);
  let best: string | undefined;
  let limit = Math.max(wanted.length > 3 ? 2 : 1, Math.floor(wanted.length / 3));
  for (const name of known) {
    const edits = distance(wanted, fold(name));
    if (edits > limit || edits >= wanted.length) continue;
    best = name;
    limit = edits - 1;
  }
  return best;
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, "");
}
