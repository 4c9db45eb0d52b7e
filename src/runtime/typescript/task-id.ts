import { contentHash } from "./content-hash.js";
import { firstCharacters } from "./cut-text.js";
import { UsageError } from "./errors.js";

const MAX_ID_LENGTH = 512;
const PLAIN = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,63}$/;

export function requireTaskId(id: unknown): string {
  const fits = typeof id === "string" && id.length <= 2 * MAX_ID_LENGTH && [...id].length <= MAX_ID_LENGTH;
  if (fits && id !== "" && !/[\p{Cc}\p{Cs}]/u.test(id)) return id;
  const shown = typeof id === "string" ? JSON.stringify(firstCharacters(id, 80)) : "not a string";
  throw new UsageError(
    `A task's id is 1 to ${MAX_ID_LENGTH} characters with no control character, but this is ${shown}.`,
  );
}

/** The name of a task's file. No two ids share one, even where the file system ignores letter case or accents. */
export function taskKey(id: string): string {
  if (PLAIN.test(id)) return id;
  const words = id.match(/[A-Za-z0-9]+/g) ?? [];
  return `${words.join("-").toLowerCase().slice(0, 40) || "task"}~${contentHash(id).slice(0, 20)}`;
}
