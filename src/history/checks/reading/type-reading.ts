// What the words of an event's type, and of its status, tell the checks.
import { memoized } from "../../../base/memoized.js";
import { wordsOf } from "../../../log/dialect/words.js";
import { accessOf } from "../../../log/meaning.js";
import type { Use } from "../step.js";
import type { EventFields } from "./event-fields.js";

const PARTIAL = /(?<!\b(?:not?|non)[\W_]?)(?:partial|incomplete|truncated)/i;

export const readType = memoized((type) => {
  const words = ` ${wordsOf(type).join(" ")} `;
  const isLock = / (lock|locked|unlock|unlocked|mutex) /.test(words);
  const isAftermath = / (received?|accept|accepted|ack|reject|rejected|failed|completed?|done) /.test(words);
  const access = accessOf({ type, lifecycle: undefined, payload: undefined, record: { file: "any" } });
  return {
    isHandoff:
      / (hand(ed)? ?(off|over)|delegat(e|ed|ion)|transfer(red)?) /.test(words) &&
      !isAftermath &&
      !/ (released?|abandon(ed)?|refused?) /.test(words),
    isLock,
    takesLock: isLock && / (acquired?|taken|obtained|granted|locked) |^ lock $/.test(words) && !isAftermath,
    freesLock: isLock && / (released?|unlock|unlocked|freed) /.test(words),
    isAppend: / append(ed)? /.test(words),
    isMark: / (mark|marked|status|flagged) /.test(words),
    saysPartial: PARTIAL.test(words),
    accesses: access !== undefined,
    reads: access?.kind === "read",
  };
});

export type TypeReading = ReturnType<typeof readType>;

export function statusOf(type: TypeReading, { status, partial, whole }: EventFields): Use["status"] {
  const said = typeof status === "string" ? status : "";
  if (type.saysPartial || partial === true || whole === false || PARTIAL.test(said)) return "partial";
  return whole === true || /^(completed?|final|full|done)$/i.test(said) ? "complete" : undefined;
}
