import { shortened } from "./cut-text.js";
import { UsageError } from "./errors.js";
import { MAX_NOTE_LENGTH } from "./limits.js";

/** A note as it is kept. A long one is cut, since refusing it would lose the change that it explains. */
export function keptNote(note: unknown): string | null {
  if (note === undefined || note === null) return null;
  if (typeof note !== "string") throw new UsageError("A note must be a string.");
  return shortened(note, MAX_NOTE_LENGTH);
}
