// What the tasks, phases, knowledge, handoffs and memory sections keep and log, as far as rights go.

/** Only a packet's two ends may read it, whatever the piece's readers are. The layer sees to that. */
export const INBOXES = "@handoffs";

const MEMORY = "@memory/";

/** Each section's piece, its events, and the words by which its errors name what is in it. */
const SECTIONS = [
  { name: "tasks", piece: "@tasks", events: /^task_(added|moved|progressed)$/, words: ["task", "tasks"] },
  { name: "phases", piece: "@phase", events: /^phase_changed$/, words: ["phase", "phases"] },
  {
    name: "knowledge",
    piece: "@knowledge",
    events: /^(fact_(asserted|retracted)|conflict_settled)$/,
    words: ["fact", "conflict"],
  },
  { name: "handoffs", piece: INBOXES, events: /^handoff(_(received|completed|released|abandoned))?$/, words: [] },
];

export const SECTION_PIECES = new Map(SECTIONS.map(({ name, piece }) => [name, piece]));

/** The piece whose readers may see an event of this type, if the spec has that piece. */
export function sectionPieceOf(type: string, payload: Record<string, unknown>): string | undefined {
  if (/^memory_(remembered|forgotten|recalled)$/.test(type)) return MEMORY + String(payload.collection);
  return SECTIONS.find(({ events }) => events.test(type))?.piece;
}

export function wordsFor(piece: string): string[] {
  if (piece.startsWith(MEMORY)) return [piece.slice(MEMORY.length)];
  return SECTIONS.find((section) => section.piece === piece)?.words ?? [];
}
