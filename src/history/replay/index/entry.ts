/** An event in the index. It holds numbers alone, so that the nth is at a known offset in the index's file. */
export interface Entry {
  /** What orders its track: a revision, a record's offset, or its place. */
  rank: number;
  place: number;
  length: number;
  /** `shortHash` of its `event_id`, and of the content that it left. */
  id: number;
  content: number;
  /** Numbers in the index's list of names. */
  piece: number;
  run: number;
  /** Infinity if it has none. */
  time: number;
  /**
   * It had happened by this place and this time: the least of its own and those of all that follow it. So they never
   * decrease along a track, however lines were reordered and clocks set.
   */
  byPlace: number;
  byTime: number;
}

const FIELDS = ["rank", "place", "length", "id", "content", "piece", "run", "time", "byPlace", "byTime"] as const;
export const ENTRY_NUMBERS = FIELDS.length;

export function packEntries(entries: readonly Entry[]): Float64Array {
  const numbers = new Float64Array(entries.length * ENTRY_NUMBERS);
  let at = 0;
  for (const entry of entries) for (const field of FIELDS) numbers[at++] = entry[field];
  return numbers;
}

export function unpackEntry(numbers: Float64Array, index: number): Entry {
  const entry = {} as Entry;
  let at = index * ENTRY_NUMBERS;
  for (const field of FIELDS) entry[field] = numbers[at++]!;
  return entry;
}

/** 52 bits of two FNV-1a hashes. The line that an entry leads to is always read, so a clash shows nothing wrong. */
export function shortHash(text: string | null): number {
  if (text === null) return 0;
  let [low, high] = [0x811c9dc5, 0x01000193];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
