import { parseTimePrefix } from "../dialect/parse-time.js";
import * as ascii from "./ascii.js";
import { resemblesRecord, resemblesStump } from "./record-likeness.js";
import { scanObject } from "./scan-object.js";

/** A second stump is read twice, so these bound what a line of them can cost. */
const MAX_STUMP_PAIR_BYTES = 16 << 10;
const MAX_STUMP_DEPTH = 4;

/**
 * A writer that is killed leaves a stump, and the next record is appended right after it. Finds that record in
 * `bytes`, which end with the line. `opening` is the stump's own `{`, if it has one.
 */
export function findGluedRecord(bytes: Buffer, start: number, opening: number | undefined): number | undefined {
  let stump = opening;
  let from = start + 1;
  let firstBreak = start;
  for (;;) {
    let cut = -1;
    let hasBroken = false;
    if (stump !== undefined) {
      const { end, lastNested, openNested = [] } = scanObject(bytes, stump);
      const second = stump === opening ? secondStump(bytes, stump, openNested, end) : undefined;
      if (second !== undefined) return second;
      if (lastNested !== undefined && isLastOnLine(bytes, end) && isRecordAt(bytes, stump, lastNested, lastNested)) {
        return lastNested;
      }
      cut = braceAtBreak(bytes, end);
      if (stump === opening) firstBreak = end;
      hasBroken = end < bytes.length;
      if (stump === opening && isLoneBrace(bytes, end)) return end;
      from = Math.max(stump + 1, cut);
    }
    const brace = nextOpening(bytes, from);
    if (brace === undefined) return undefined;

    const scan = scanObject(bytes, brace);
    if (scan.outcome === "too-deep") return undefined;
    if (scan.outcome === "broken") {
      const isAtCut = opening !== undefined && brace === cut && hasBroken;
      if (isAtCut && (isMerelyCut(bytes, scan.end) || beginAlike(bytes, opening, brace))) return brace;
      stump = brace;
      continue;
    }
    const isPlausible = (): boolean =>
      opening === undefined ||
      brace === cut ||
      timeBefore(bytes, start, brace) !== undefined ||
      isRecordAt(bytes, opening, firstBreak, brace);
    if (isLastOnLine(bytes, scan.end) && isPlausible()) return brace;
    stump = undefined;
    from = scan.end;
  }
}

/** Where a cut fell just before a value, the next stump reads as that value. Its keys give it away. */
function secondStump(bytes: Buffer, stump: number, openNested: number[], end: number): number | undefined {
  if (end - stump > MAX_STUMP_PAIR_BYTES || openNested.length === 0) return undefined;
  const next = braceAtBreak(bytes, end);
  const following = bytes.toString("utf8", next, next + MAX_STUMP_PAIR_BYTES);
  return openNested
    .slice(0, MAX_STUMP_DEPTH)
    .filter((nested) => nested < next)
    .find((nested) =>
      resemblesStump(bytes.toString("utf8", stump, nested), bytes.toString("utf8", nested, next), following),
    );
}

/** Whether the object that broke here is sound up to the line's end, or up to the next record. */
function isMerelyCut(bytes: Buffer, broke: number): boolean {
  return broke === bytes.length || bytes[braceAtBreak(bytes, broke)] === ascii.OPEN_BRACE;
}

/** Where the time begins that a logger put before the `{` of a glued record. */
export function timeBefore(bytes: Buffer, start: number, brace: number): number | undefined {
  const from = Math.max(start + 1, brace - 100);
  const found = /\[?\d{4}-\d\d-\d\d[T ](?!.*\d{4}-\d\d-)[^{}"]*\s$/.exec(bytes.toString("latin1", from, brace));
  return found && parseTimePrefix(found[0]) ? from + found.index : undefined;
}

/** A cut inside a string takes in the next record's `{"`, and breaks only after it. */
function braceAtBreak(bytes: Buffer, broke: number): number {
  if (bytes[broke] === ascii.OPEN_BRACE) return broke;
  const closingQuote = bytes.lastIndexOf(ascii.QUOTE, broke - 1);
  let at = closingQuote - 1;
  while (ascii.isBlank(bytes[at])) at--;
  return broke - closingQuote <= 2 && bytes[at] === ascii.OPEN_BRACE ? at : broke;
}

/** A stump of one byte, at the line's end or before a record. `{{` at a row's start is a template's, not two stumps. */
function isLoneBrace(bytes: Buffer, at: number): boolean {
  return bytes[at] === ascii.OPEN_BRACE && bytes[at - 1] !== ascii.OPEN_BRACE && isLastOnLine(bytes, at + 1);
}

function nextOpening(bytes: Buffer, from: number): number | undefined {
  for (let at = bytes.indexOf(ascii.OPEN_BRACE, from); at >= 0; at = bytes.indexOf(ascii.OPEN_BRACE, at + 1)) {
    if (bytes[ascii.skipBlanks(bytes, at + 1)] === ascii.QUOTE) return at;
  }
  return undefined;
}

/** Whether nothing but further records follows. */
function isLastOnLine(bytes: Buffer, end: number): boolean {
  const next = bytes[ascii.skipBlanks(bytes, end)];
  return next === undefined || next === ascii.OPEN_BRACE;
}

function beginAlike(bytes: Buffer, first: number, second: number): boolean {
  const length = Math.min(second - first, 4);
  return bytes.compare(bytes, first, first + length, second, Math.min(bytes.length, second + length)) === 0;
}

/** The stump is sound from `stump` up to `broke`. */
function isRecordAt(bytes: Buffer, stump: number, broke: number, start: number): boolean {
  const before = bytes.toString("utf8", stump, Math.min(broke, stump + MAX_STUMP_PAIR_BYTES));
  return resemblesRecord(before, bytes.toString("utf8", start, scanObject(bytes, start).end));
}
