// Python writes `1.0` where JavaScript writes `1`, and leaves a key such as "7" where it is while JavaScript puts it
// first. A file's hash tells these apart, so a replay must keep the spelling.
import { randomUUID } from "node:crypto";
import { endOfString } from "../../log/records/parse-json.js";
import { isIndexKey, pointerSteps, pointerTo } from "../../runtime/typescript/json-patch.js";
import { getOwn, isObject } from "../../runtime/typescript/json-value.js";

const NUMBER = randomUUID();
const KEY = randomUUID();
const MARKED = new RegExp(`"${NUMBER}([^"]*)"|${KEY}`, "g");
const BEFORE_COLON = /\s*:/y;

/** JSON that parses to a value which prints as it was written: such numbers become marked strings, such keys marked keys. */
export function markSpelling(json: string): string {
  const tokens = /"|-?\d[\d.eE+-]*/g;
  let marked = "";
  let copied = 0;
  for (let match = tokens.exec(json); match; match = tokens.exec(json)) {
    const { 0: token, index } = match;
    if (token === '"') {
      BEFORE_COLON.lastIndex = tokens.lastIndex = endOfString(json, index);
      if (!isIndexKey(json.slice(index + 1, tokens.lastIndex - 1)) || !BEFORE_COLON.test(json)) continue;
      marked += json.slice(copied, index + 1) + KEY;
      copied = index + 1;
    } else if (String(Number(token)) !== token) {
      marked += `${json.slice(copied, index)}"${NUMBER}${token}"`;
      copied = tokens.lastIndex;
    }
  }
  return marked + json.slice(copied);
}

export function unmarkSpelling(json: string): string {
  return json.replace(MARKED, (_marked, number: string | undefined) => number ?? "");
}

/** A pointer into a marked value. */
export function markPointer(value: unknown, pointer: string): string {
  if (!/^\/(.*\/)?\d+(\/|$)/s.test(pointer)) return pointer;
  let [parent, marked] = [value, ""];
  for (const step of pointerSteps(pointer)) {
    const key = isObject(parent) && isIndexKey(step) ? KEY + step : step;
    parent = isObject(parent) ? getOwn(parent, key) : (parent as unknown[] | undefined)?.[Number(key)];
    marked = pointerTo(marked, key);
  }
  return marked;
}

/** Whether it has a number that one of the languages may print anew in a way that a replay cannot foresee. */
export function hasOddNumber(json: string): boolean {
  const tokens = /"|-?\d[\d.eE+-]*/g;
  for (let match = tokens.exec(json); match; match = tokens.exec(json)) {
    const [token] = match;
    if (token === '"') tokens.lastIndex = endOfString(json, match.index);
    else if (/e|0\.00000/i.test(token) || String(Number(token)) !== token.replace(/\.0$/, "")) return true;
  }
  return false;
}
