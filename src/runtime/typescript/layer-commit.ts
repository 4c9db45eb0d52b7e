import { NewerFormatError } from "./errors.js";
import { isObject } from "./json-value.js";
import { encodeValue, openSlot, type Slot } from "./piece-format.js";
import type { Address } from "./piece-reader.js";
import type { PieceType } from "./piece-type.js";
import type { Announcement, Store } from "./store.js";

export interface JsonEdit {
  value: unknown;
  announces?: Announcement | undefined;
}

/**
 * A locked update of a whole JSON file, which may change nothing. `edit` gets undefined for an absent file, and may run
 * again. The caller checks rights, and the piece is not one that `startRun` resets. A higher `format` is refused.
 */
export async function commitJson(
  { invocation, type, run, name }: Address,
  edit: (value: unknown) => JsonEdit | undefined,
  format = Infinity,
): Promise<void> {
  const file = type.fileOf(run, name);
  await invocation.store.commit(file, invocation.author, ({ content }) => {
    invocation.requireNotCancelled();
    const slot = openSlot(type.spec, file.path, content, false);
    const edited = edit(validValue(type, file.path, slot, format));
    if (!edited) return undefined;
    return {
      piece: type.spec.name,
      op: "update",
      status: "complete",
      content: slot.replacedBy(encodeValue(type.spec, edited.value, type.validate)),
      checked: type.spec.fingerprint,
      announces: edited.announces,
      patch: () => slot.patchTo?.(edited.value),
    };
  });
}

/** Such a file's value as it is this instant, or undefined. It takes no lock and writes nothing. */
export function peekJson(store: Store, type: PieceType, path: string, format = Infinity): unknown {
  return validValue(type, path, openSlot(type.spec, path, store.readPart(path, 0), false), format);
}

export function requireKnownFormat(path: string, value: unknown, known: number): void {
  const format = isObject(value) ? value["format"] : undefined;
  if (typeof format === "number" && format > known) throw new NewerFormatError(path, format);
}

function validValue(type: PieceType, path: string, slot: Slot, format: number): unknown {
  const value = slot.value();
  requireKnownFormat(path, value, format);
  const [problem] = slot.present ? type.validate(value) : [];
  if (problem) throw slot.misfit(problem);
  return value;
}
