import type { PieceManifest } from "../runtime/typescript/manifest.js";

const MAX_NAMED_WRITERS = 3;

/** Where a piece is kept and who writes it, for its doc comment. */
export function whereabouts({ file, key, writers }: PieceManifest): string {
  const place = key === undefined ? `\`${file}\`` : `The key \`${key}\` of \`${file}\``;
  if (writers.length === 0) return `${place}, which no agent writes.`;
  return `${place}, written by ${writers.length > MAX_NAMED_WRITERS ? `${writers.length} agents` : writers.join(", ")}.`;
}
