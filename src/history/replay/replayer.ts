import { contentHash } from "../../runtime/typescript/content-hash.js";
import type { FleetEvent, StateWritten } from "../../runtime/typescript/event.js";
import { joinMembers, splitMembers } from "../../runtime/typescript/json-members.js";
import { applyPatch, pointerSteps } from "../../runtime/typescript/json-patch.js";
import { isObject, jsonText } from "../../runtime/typescript/json-value.js";
import { MAX_DEPTH } from "../../runtime/typescript/limits.js";
import { soundJson } from "../../runtime/typescript/piece-format.js";
import type { Revision } from "./logged-event.js";
import { hasOddNumber, markPointer, markSpelling, unmarkSpelling } from "./spelling.js";

/** A file at one revision. */
export interface Content {
  /** Null if it was absent. */
  bytes: Buffer | null;
  /** The bytes have the hash that was logged. */
  isExact: boolean;
  /** They have not, and no way of printing the value explains that: a patch was edited. */
  isWrong?: boolean;
}

/** All of it with its spelling marked. */
interface Patched {
  baseText: string;
  value: unknown;
  touchedKeys: Set<string | undefined>;
}

/** Carries a content that is known exactly through the patches after it. */
export class Replayer {
  private patched?: Patched;
  /** The revisions since `base`, and how many of them have not had their content asked for. */
  private applied: Revision[] = [];
  private unseen = 0;
  private baseHash: string | null;

  constructor(
    private base: Buffer | null,
    private hash: string | null,
  ) {
    this.baseHash = hash;
  }

  /** False if the revision's patch does not fit, after which this is of no more use. */
  apply(revision: Revision): boolean {
    const { file, patch, after, text } = revision;
    if (after === this.hash && patch?.length === 0) return true;
    if (!patch || !this.base) return false;
    try {
      const patched = (this.patched ??= patchedFrom(markSpelling(soundJson(this.base, file, MAX_DEPTH + 1))));
      const marked = markSpelling(text);
      for (const operation of marked === text
        ? patch
        : (JSON.parse(marked) as FleetEvent<StateWritten>).payload.patch!) {
        const path = markPointer(patched.value, operation.path);
        patched.value = applyPatch(patched.value, [{ ...operation, path }]);
        patched.touchedKeys.add(pointerSteps(path)[0]);
      }
    } catch {
      return false;
    }
    this.hash = after;
    this.applied.push(revision);
    this.unseen++;
    return this.patched.value !== undefined;
  }

  content(): Content {
    const { patched, applied, unseen } = this;
    if (!patched || applied.length === 0) return { bytes: this.base, isExact: true };
    this.unseen = 0;
    const whole = `${jsonText(patched.value, 2)}\n`;
    const printed = unmarkSpelling(whole);
    if (contentHash(printed) === this.hash)
      return this.settle(printed, { ...patched, baseText: whole, touchedKeys: new Set() });
    for (const text of otherLayouts(patched, whole)) if (contentHash(text) === this.hash) return this.settle(text);
    if (unseen > 1) return this.retrace();

    const base = this.base!.toString();
    const isWrong = !hasOddNumber(base) && !hasOddNumber(printed) && isPrintedByAccessors(base, patched.baseText);
    return { bytes: Buffer.from(printed), isExact: false, isWrong };
  }

  private settle(text: string, patched?: Patched): Content {
    [this.base, this.baseHash, this.patched, this.applied] = [Buffer.from(text), this.hash, patched, []];
    return { bytes: this.base, isExact: true };
  }

  /** Each writer prints the value in its own way, so where languages took turns, each revision's bytes must be found. */
  private retrace(): Content {
    const { applied } = this;
    [this.hash, this.patched, this.applied] = [this.baseHash, undefined, []];
    return applied.map((revision) => (this.apply(revision), this.content())).at(-1)!;
  }
}

function patchedFrom(baseText: string): Patched {
  return { baseText, value: JSON.parse(baseText), touchedKeys: new Set() };
}

function asJavaScript(marked: string): string {
  return jsonText(JSON.parse(unmarkSpelling(marked)), 2);
}

/** The other ways in which the accessors may have printed a value. */
function* otherLayouts({ baseText, value, touchedKeys }: Patched, whole: string): Generator<string> {
  yield `${asJavaScript(whole)}\n`;
  if (!isObject(value) || touchedKeys.has(undefined) || !baseText.trimStart().startsWith("{")) return;

  // In a shared file the text of other keys is carried over. A commit that changed no value may have printed any one anew.
  const [printed, carried] = [splitMembers(whole), splitMembers(baseText)];
  const choices = touchedKeys.size > 0 ? [touchedKeys] : [...printed.keys(), undefined].map((key) => new Set([key]));
  for (const keys of choices) {
    for (const print of [(text: string) => text, (text: string) => asJavaScript(text).replaceAll("\n", "\n  ")]) {
      const members = [...printed].map(
        ([key, text]) => [key, keys.has(key) ? print(text) : carried.get(key)!] as const,
      );
      yield unmarkSpelling(joinMembers(new Map(members)));
    }
  }
}

/** Another program may log patches and lay its files out in any way. */
function isPrintedByAccessors(base: string, marked: string): boolean {
  const printed = base.startsWith("{") ? joinMembers(splitMembers(marked)) : `${jsonText(JSON.parse(marked), 2)}\n`;
  return unmarkSpelling(printed) === base;
}
