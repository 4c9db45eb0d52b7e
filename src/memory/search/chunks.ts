/** About 130 tokens of English. A longer passage blurs its subjects into one vector, and may not fit the model. */
export const MAX_CHUNK_BYTES = 600;
/** A paragraph this long ends its chunk, so that an edit to one paragraph leaves the chunks of the others as they were. */
const MIN_CHUNK_BYTES = 120;
/** Where a long paragraph is cut, best first. */
const BREAKS = [/[.!?]["'”’)\]]*\s|[。！？]|\n/g, /\s/g];

/** Cuts a text at paragraphs, else at sentences, else at words. A short paragraph, such as a heading, joins the next. */
export function chunksOf(text: string): string[] {
  const chunks: string[] = [];
  let rest = "";
  for (const paragraph of text.replaceAll("\r\n", "\n").split(/\n[^\S\n]*\n/)) {
    rest = `${rest}\n\n${paragraph.trim()}`.trim();
    for (let end = cutOf(rest); end < rest.length; end = cutOf(rest)) {
      chunks.push(rest.slice(0, end).trimEnd());
      rest = rest.slice(end).trimStart();
    }
    if (Buffer.byteLength(rest) < MIN_CHUNK_BYTES) continue;
    chunks.push(rest);
    rest = "";
  }
  return rest === "" ? chunks : [...chunks, rest];
}

/** What is embedded of an entry: all of it at once, if that fits. */
export function passagesOf(text: string): string[] {
  return Buffer.byteLength(text) <= MAX_CHUNK_BYTES ? [text] : chunksOf(text);
}

const encoder = new TextEncoder();
const scratch = new Uint8Array(MAX_CHUNK_BYTES);

function cutOf(text: string): number {
  const { read } = encoder.encodeInto(text.slice(0, MAX_CHUNK_BYTES + 1), scratch);
  if (read === text.length) return read;
  const ends = BREAKS.map((pattern) => [...text.slice(0, read).matchAll(pattern)].at(-1)).map((match) =>
    match ? match.index + match[0].length : 0,
  );
  return ends.find((end) => end > read / 3) ?? read;
}
