import { contentHash } from "../../runtime/typescript/content-hash.js";
import type { FleetEvent, StateWritten } from "../../runtime/typescript/event.js";
import { joinMembers, splitMembers } from "../../runtime/typescript/json-members.js";
import { applyPatch, pointerSteps } from "../../runtime/typescript/json-patch.js";
import { isObject, jsonText } from "../../runtime/typescript/json-value.js";
import { MAX_DEPTH } from "../../runtime/typescript/limits.js";
import { soundJson } from "../../runtime/typescript/piece-format.js";
import type { Revision } from "./logged-event.js";
import { markNumbers, unmarkNumbers } from "./spelling.js";

/** A file at one revision. */
export interface Content {
  /** Null if it was absent. */
  bytes: Buffer | null;
  /** The bytes have the hash that was logged. Patches keep a value, but not always the order of its keys. */
  isExact: boolean;
}

/** Carries a content that is known exactly through the patches after it. */
export class Replayer {
  private patched?: { baseText: string; value: unknown; touchedKeys: Set<string | undefined> };

  constructor(
    private readonly base: Buffer | null,
    private hash: string | null,
  ) {}

  /** False if the revision's patch does not fit, after which this is of no more use. */
  apply({ file, patch, after, text }: Revision): boolean {
    if (after === this.hash && patch?.length === 0) return true;
    if (!patch || !this.base) return false;
    try {
      if (!this.patched) {
        const baseText = soundJson(this.base, file, MAX_DEPTH + 1);
        this.patched = { baseText, value: JSON.parse(markNumbers(baseText)), touchedKeys: new Set() };
      }
      const marked = markNumbers(text);
      const operations = marked === text ? patch : (JSON.parse(marked) as FleetEvent<StateWritten>).payload.patch!;
      this.patched.value = applyPatch(this.patched.value, operations);
      for (const { path } of operations) this.patched.touchedKeys.add(pointerSteps(path)[0]);
    } catch {
      return false;
    }
    this.hash = after;
    return this.patched.value !== undefined;
  }

  content(): Content {
    if (!this.patched) return { bytes: this.base, isExact: true };
    let first: string | undefined;
    for (const text of layoutsOf(this.patched)) {
      if (contentHash(text) === this.hash) return { bytes: Buffer.from(text), isExact: true };
      first ??= text;
    }
    return { bytes: Buffer.from(first!), isExact: false };
  }
}

/** The ways in which the accessors may have printed a value, the likeliest first. */
function* layoutsOf({ baseText, value, touchedKeys }: NonNullable<Replayer["patched"]>): Generator<string> {
  const whole = `${jsonText(value, 2)}\n`;
  yield unmarkNumbers(whole);
  const asJavaScript = (number: string): string => jsonText(Number(number));
  yield unmarkNumbers(whole, asJavaScript);
  if (!isObject(value) || touchedKeys.has(undefined)) return;

  // In a shared file, the text of the keys that no commit touched is carried over.
  const printed = splitMembers(whole);
  const members = splitMembers(baseText);
  for (const key of touchedKeys as Set<string>) {
    const text = printed.get(key);
    if (text === undefined) members.delete(key);
    else members.set(key, text);
  }
  yield unmarkNumbers(joinMembers(members));
  yield unmarkNumbers(joinMembers(members), asJavaScript);
}
