// Of two memories that conflict, the older is often worded more like the query. So a newer version of a memory gets the
// older one's relevance, and then age and importance decide.
import type { Corpus } from "./corpus.js";
import { termsOf } from "./terms.js";

/** A rewording shares this much of its words with the older memory, and matches about as well. */
const SHARED_WORDS = 0.5;
const ABOUT_AS_WELL = 0.88;
/** A successor in other words has at least this share of the older memory's relevance. */
const LEAST_SHARE = 0.4;
/** How near to the older memory it is in meaning: less will do if it tells of a change. */
const SAME_SUBJECT = 0.5;
const CHANGED_SUBJECT = 0.4;
const TELLS_OF_CHANGE =
  /\b(now|no longer|any ?more|instead|update[d:]|correction|changed|moved|switched|replaced|renamed|migrated|rescheduled|relocated)(?!\w)/i;

export interface Match {
  entry: number;
  relevance: number;
}

export interface Setting {
  /** Only this many of the matches, from the first, can be overtaken. */
  limit: number;
  keywords: Float32Array;
  foundCode: boolean;
  /** The cosine that the model gives to unrelated texts. */
  unrelated: number;
  halfLifeMs: number;
}

export function levelledVersions(corpus: Corpus, matches: readonly Match[], setting: Setting): Match[] {
  const { memories, times } = corpus;
  const { limit, keywords, foundCode, unrelated, halfLifeMs } = setting;
  const known = new Map<number, Set<string>>();
  const wordsOf = ({ entry }: Match): Set<string> =>
    known.get(entry) ?? known.set(entry, new Set(termsOf(memories[entry]!.text))).get(entry)!;
  const hasKeywordsOf = (newer: Match, older: Match): boolean =>
    keywords[newer.entry]! >= ABOUT_AS_WELL * keywords[older.entry]!;

  function rewords(newer: Match, older: Match): boolean {
    if (newer.relevance < ABOUT_AS_WELL * older.relevance || !hasKeywordsOf(newer, older)) return false;
    const [ours, theirs] = [wordsOf(newer), wordsOf(older)];
    const shared = [...ours].filter((word) => theirs.has(word)).length;
    return shared > 0 && 2 * shared >= SHARED_WORDS * (ours.size + theirs.size);
  }

  /** Within one subject the half-life has no floor, so it tells two old memories apart as it does two recent ones. */
  function succeeds(newer: Match, older: Match): boolean {
    const share = newer.relevance / older.relevance;
    if (share < LEAST_SHARE || (foundCode && !hasKeywordsOf(newer, older))) return false;
    const decay = 0.5 ** ((times[newer.entry]! - times[older.entry]!) / halfLifeMs);
    const tellsOfChange = TELLS_OF_CHANGE.test(memories[newer.entry]!.text);
    if (share < decay && !tellsOfChange) return false;
    const nearness = (corpus.similarityOf(newer.entry, older.entry) - unrelated) / (1 - unrelated);
    return nearness >= (tellsOfChange ? CHANGED_SUBJECT : SAME_SUBJECT);
  }

  const remembered = matches.filter(({ entry }) => !memories[entry]!.source);
  const lifted = new Map<Match, number>();
  for (const older of matches.slice(0, limit).filter((match) => remembered.includes(match))) {
    const later = remembered.filter(
      ({ entry, relevance }) => relevance < older.relevance && corpus.newestFirst(entry, older.entry) < 0,
    );
    // With one successor at most, a crowd of later remarks on a subject cannot bury its best match.
    const successor = later.find((newer) => succeeds(newer, older));
    for (const newer of later.filter((each) => each === successor || rewords(each, older))) {
      lifted.set(newer, Math.max(lifted.get(newer) ?? 0, older.relevance));
    }
  }
  return matches.map((match) => ({ entry: match.entry, relevance: lifted.get(match) ?? match.relevance }));
}
