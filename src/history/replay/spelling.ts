// Python writes `1.0` where JavaScript writes `1`. A file's hash tells them apart, so a replay must keep the spelling.
import { randomUUID } from "node:crypto";
import { endOfString } from "../../log/records/parse-json.js";

const MARKER = randomUUID();
const MARKED = new RegExp(`"${MARKER}([^"]*)"`, "g");

/** JSON in which each number that JavaScript would print in another way is a marked string. */
export function markNumbers(json: string): string {
  const tokens = /"|-?\d[\d.eE+-]*/g;
  let marked = "";
  let copied = 0;
  for (let match = tokens.exec(json); match; match = tokens.exec(json)) {
    const [token] = match;
    if (token === '"') {
      tokens.lastIndex = endOfString(json, match.index);
    } else if (String(Number(token)) !== token) {
      marked += `${json.slice(copied, match.index)}"${MARKER}${token}"`;
      copied = tokens.lastIndex;
    }
  }
  return marked + json.slice(copied);
}

/** Puts the marked numbers back, as they were written or as `respell` has them. */
export function unmarkNumbers(json: string, respell = (number: string): string => number): string {
  return json.replace(MARKED, (_marked, number: string) => respell(number));
}
