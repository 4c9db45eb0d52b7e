import { rankKey } from "../dialect/field-names.js";
import * as ascii from "./ascii.js";
import { endOfString, type JsonObject, parseJson } from "./parse-json.js";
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
  for (;;) {
    let cut = -1;
    if (stump !== undefined) {
      const { end, lastNested, openNested = [] } = scanObject(bytes, stump);
      const second = stump === opening ? secondStump(bytes, stump, openNested, end) : undefined;
      if (second !== undefined) return second;
      if (lastNested !== undefined && isLastOnLine(bytes, end) && resemblesRecord(bytes, stump, lastNested)) {
        return lastNested;
      }
      cut = braceAtBreak(bytes, end);
      from = Math.max(stump + 1, cut);
    }
    const brace = nextOpening(bytes, from);
    if (brace === undefined) return undefined;

    const scan = scanObject(bytes, brace);
    if (scan.outcome === "too-deep") return undefined;
    if (scan.outcome === "broken") {
      if (brace === cut && opening !== undefined && beginAlike(bytes, opening, brace)) return brace;
      stump = brace;
      continue;
    }
    const isPlausible = opening === undefined || brace === cut || resemblesRecord(bytes, opening, brace);
    if (isPlausible && isLastOnLine(bytes, scan.end)) return brace;
    stump = undefined;
    from = scan.end;
  }
}

/** Where a cut fell just before a value, the next stump reads as that value. It shows by repeating the first's keys. */
function secondStump(bytes: Buffer, stump: number, openNested: number[], end: number): number | undefined {
  if (end - stump > MAX_STUMP_PAIR_BYTES) return undefined;
  return openNested.slice(0, MAX_STUMP_DEPTH).find((nested) => {
    if (!beginAlike(bytes, stump, nested)) return false;
    const outer = topLevelKeys(bytes.toString("utf8", stump, nested));
    const inner = topLevelKeys(bytes.toString("utf8", nested, end));
    return outer.slice(0, 2).every((key, index) => key === inner[index]);
  });
}

/** A cut inside a string takes in the next record's `{"`, and breaks only after it. */
function braceAtBreak(bytes: Buffer, broke: number): number {
  if (bytes[broke] === ascii.OPEN_BRACE) return broke;
  const closingQuote = bytes.lastIndexOf(ascii.QUOTE, broke - 1);
  let at = closingQuote - 1;
  while (ascii.isBlank(bytes[at])) at--;
  return broke - closingQuote <= 2 && bytes[at] === ascii.OPEN_BRACE ? at : broke;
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

/** Tells a record from the stump's own payload, which is also a whole object when only the last `}` was lost. */
function resemblesRecord(bytes: Buffer, stump: number, start: number): boolean {
  const record = parseJson(bytes.toString("utf8", start, scanObject(bytes, start).end)) as JsonObject;
  const stumpKeys = topLevelKeys(bytes.toString("utf8", stump, Math.min(start, stump + 4096)));
  const shared = stumpKeys.filter((key) => Object.hasOwn(record, key));
  if (shared.length === stumpKeys.length) return true;

  const roles = new Set(Object.keys(record).map((key) => rankKey(key)?.role));
  const sharesMost = shared.length >= 2 && shared.length * 3 >= stumpKeys.length * 2;
  const opensAlike = Object.keys(record)[0] === stumpKeys[0];
  const [hasTime, hasType, hasAgent] = [roles.has("time"), roles.has("type"), roles.has("agent")];
  return (sharesMost && opensAlike) || (hasTime && hasType && (hasAgent || opensAlike));
}

function topLevelKeys(stump: string): string[] {
  const keys: string[] = [];
  for (let at = 0, depth = 0; at < stump.length; at++) {
    const character = stump[at];
    if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    else if (character === '"') {
      const end = endOfString(stump, at);
      if (depth === 1 && /^\s*:/.test(stump.slice(end, end + 4))) keys.push(stump.slice(at + 1, end - 1));
      at = end - 1;
    }
  }
  return keys;
}
