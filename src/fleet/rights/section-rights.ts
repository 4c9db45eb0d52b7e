// What the tasks, phases, knowledge, handoffs and memory sections keep and log, as far as rights go.
import { HANDOFFS_PIECE } from "../../runtime/typescript/handoffs-settings.js";
import { KNOWLEDGE_PIECE } from "../../runtime/typescript/knowledge-settings.js";
import { memoryPiece } from "../../runtime/typescript/memory-record.js";
import { PHASE_PIECE } from "../../runtime/typescript/phases-settings.js";
import { TASKS_PIECE } from "../../runtime/typescript/tasks-settings.js";
import { sections } from "../../spec/sections/sections.js";

/** Only a packet's two ends may read it, whatever the piece's readers are. The layer sees to that. */
export const INBOXES = HANDOFFS_PIECE;

/** By the section's name. Memory has a piece for each collection. */
export const SECTION_PIECES = new Map<string, string>([
  ["tasks", TASKS_PIECE],
  ["phases", PHASE_PIECE],
  ["knowledge", KNOWLEDGE_PIECE],
  ["handoffs", INBOXES],
]);

const MEMORY = memoryPiece("");
const SECTION_OF_EVENT = new Map(sections.flatMap(({ name, eventTypes }) => eventTypes.map((type) => [type, name])));
const WORDS = new Map<string, string[]>([
  [TASKS_PIECE, ["task", "tasks"]],
  [PHASE_PIECE, ["phase", "phases"]],
  [KNOWLEDGE_PIECE, ["fact", "conflict"]],
]);

/** The piece whose readers may see an event of this type, if the spec has that piece. */
export function sectionPieceOf(type: string, payload: Record<string, unknown>): string | undefined {
  const section = SECTION_OF_EVENT.get(type);
  return section === "memory" ? memoryPiece(String(payload.collection)) : section && SECTION_PIECES.get(section);
}

/** The words by which a section's errors name what is in its piece. */
export function wordsFor(piece: string): string[] {
  return piece.startsWith(MEMORY) ? [piece.slice(MEMORY.length)] : (WORDS.get(piece) ?? []);
}
