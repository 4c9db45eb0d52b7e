import { UsageError } from "./errors.js";
import { MAX_NOTE_LENGTH } from "./limits.js";

/** A note as it is kept. A long one is cut, since refusing it would lose the change that it explains. */
export function keptNote(note: unknown): string | null {
  if (note === undefined || note === null) return null;
  if (typeof note !== "string") throw new UsageError("A note must be a string.");
  return shortened(note, MAX_NOTE_LENGTH);
}

/** At most `length` code points, of which the last is `…` if there were more. */
export function shortened(text: string, length: number): string {
  const characters = Array.from(text.slice(0, 2 * length + 1));
  return characters.length <= length ? text : `${characters.slice(0, length - 1).join("")}…`;
}
