import { SLACK_BYTES, viewOf, wordAt } from "./byte-words.js";

let scratch = Buffer.alloc(1024);
let scratchView = viewOf(scratch);

/** A 53-bit hash that is never 0. It lets a text be remembered as a number, which the collector need not trace. */
export function hashText(text: string): number {
  const room = text.length * 3 + SLACK_BYTES;
  if (room > scratch.length) scratchView = viewOf((scratch = Buffer.alloc(room)));
  return hashBytes(scratchView, 0, scratch.write(text));
}

/** The same for a text's UTF-8. */
export function hashBytes(view: DataView, start: number, end: number): number {
  let low = 0x811c9dc5 ^ (end - start);
  let high = 0x2545f491;
  for (let at = start; at < end; at += 4) {
    const word = wordAt(view, at, end);
    low = Math.imul(low ^ word, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ word, 0x5bd1e995);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}
