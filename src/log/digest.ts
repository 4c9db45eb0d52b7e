/**
 * 32 hex digits that tell inputs apart, with no defence against a forger. Loading `node:crypto` would cost a command
 * more than answering its query from the cache does.
 */
export function digestOf(bytes: Uint8Array): string {
  const words = new Int32Array(Math.ceil(bytes.length / 4));
  new Uint8Array(words.buffer).set(bytes);
  return [0x85ebca6b, 0xc2b2ae35, 0x9e3779b1, 0x27d4eb2f].map((factor) => lane(words, factor, bytes.length)).join("");
}

/** Each step can be undone, so a change in any one word always changes the result. */
function lane(words: Int32Array, oddFactor: number, seed: number): string {
  let hash = seed;
  for (let index = 0; index < words.length; index++) {
    hash = Math.imul(hash ^ words[index]!, oddFactor);
    hash = Math.imul(hash ^ (hash >>> 15), oddFactor);
    hash ^= hash >>> 13;
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}
