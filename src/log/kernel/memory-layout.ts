// Where things lie in the kernel's memory. Address 0 is never a position, so functions return it for "no".
import { MAX_BLOCK_ROWS, ROW_BYTES } from "../index/block.js";
import { MAX_WINDOW_BYTES } from "../records/row-cursor.js";

let next = 64;
function reserve(bytes: number): number {
  const start = next;
  next += Math.ceil(bytes / 64) * 64;
  return start;
}

/** 16 bytes of ones and then 16 of zeros. Loading across them gives a mask of any length. */
export const MASKS = reserve(32);

/** What `scanLines` reads and leaves, each an i32. */
export const State = {
  row: reserve(4),
  line: reserve(4),
  /** Line breaks since the start of the record. */
  breaks: reserve(4),
  inArray: reserve(4),
  record: reserve(4),
  signals: reserve(4),
  times: reserve(4),
  zoneless: reserve(4),
};

/** For each role, the best field so far in this record, and its value. */
export const WINNERS = reserve(4 * 16);
export const Winner = { rank: 0, field: 4, start: 8, end: 12, bytes: 16 };

/** What the dialect says about a key. A field's address is its id. The first stands for every key of no interest. */
export const MAX_FIELDS = 4096;
export const FieldSlot = {
  roles: 0,
  signal: 4,
  hasChildren: 8,
  ownType: 12,
  ranks: 16,
  uses: 32,
  record: 48,
  bytes: 64,
};
export const FIELDS = reserve(MAX_FIELDS * FieldSlot.bytes);
/** The parent of top-level keys. */
export const ROOT_FIELD = FIELDS + FieldSlot.bytes;
/** In place of a field's signal: ask about each value. */
export const SIGNAL_BY_VALUE = -1;

/** A cache from a question and some bytes to the answer that JavaScript gave. */
export const CACHE_BITS = 12;
export const CACHE_PROBES = 4;
export const Entry = { tag: 0, answer: 4, text: 16, bytes: 128 };
export const MAX_CACHED_TEXT = Entry.bytes - Entry.text;
export const CACHE_BYTES = ((1 << CACHE_BITS) + CACHE_PROBES) * Entry.bytes;
export const CACHE = reserve(CACHE_BYTES);

/** `day`: a date's days since 1970, or 0. `time`: JavaScript is to fill in this row's time. */
export const Ask = { day: 4, time: 5 };
/** A question is a role's index, for the id of a name, or an `Ask`, or a field's address plus one of these. */
export const Question = { child: 0, signal: 1 };

/** The columns of the block being built. */
export const COLUMNS = reserve(MAX_BLOCK_ROWS * ROW_BYTES);

export const MAX_NEEDLE_BYTES = 256;
export const NEEDLE = reserve(MAX_NEEDLE_BYTES);

/** The bytes of the log, and room for a vector to be loaded past their end. Pages that are never touched cost nothing. */
export const WINDOW = reserve(MAX_WINDOW_BYTES + 1024);
export const PAGES = Math.ceil(next / 65536);
