// Most lines of our own dialect have their keys in one order and say little. Matching those takes a fraction of the time
// that parsing does. Any other line is left to `parsedStep`, which must give the same step for these.
import { memoized } from "../../../log/dialect/words.js";
import { meaningOf, signalRuleOf } from "../../../log/meaning.js";
import { isAgent } from "../ledger/invocations.js";
import { blankStep, blankUse, type RowPlace, type Step, type Use } from "../step.js";
import { bearsOnPlainEvents } from "./event-fields.js";
import { ANY_LINE, BARE_ACCESS_LINE, READ_LINE, WRITTEN_LINE } from "./line-patterns.js";
import { isPlainType } from "./parsed-step.js";

const MAX_KNOWN_PAYLOADS = 8;

export function ownStep(text: string, place: RowPlace): Step | undefined {
  // Only a guess at which pattern to try, since the pattern proves all.
  const keyAt = text.indexOf('_type":');
  if (keyAt < 0) return undefined;
  const typeAt = keyAt + (text[keyAt + '_type":'.length] === " " ? '_type": "' : '_type":"').length;
  const letter = text[typeAt] === "s" && text[typeAt + "state".length] === "_" ? text[typeAt + "state_".length] : "";
  if (letter === "r") return readStep(text, place) ?? bareAccessStep(text, place);
  if (letter === "w") return writtenStep(text, place) ?? bareAccessStep(text, place);
  return plainStep(text, place);
}

function readStep(text: string, place: RowPlace): Step | undefined {
  const match = READ_LINE.exec(text);
  if (!match) return undefined;
  const step = stepOf(match, place, "state_read", undefined);
  const use = (step.use = useOf("read", match[5]!, match[6], match[7], match[8]));
  setExact(use, match[4], match[9]);
  return step;
}

function writtenStep(text: string, place: RowPlace): Step | undefined {
  const match = WRITTEN_LINE.exec(text);
  if (!match) return undefined;
  const step = stepOf(match, place, "state_written", undefined);
  const use = (step.use = useOf(match[7] === "mark" ? "mark" : "write", match[4]!, match[6], match[10], match[11]));
  setExact(use, match[5], match[12]);
  use.op = match[7];
  use.before = match[8] ?? null;
  use.after = match[9] ?? null;
  use.change = match[13];
  return step;
}

function bareAccessStep(text: string, place: RowPlace): Step | undefined {
  const match = BARE_ACCESS_LINE.exec(text);
  // Further fields, or a name such as `(external)`, can say more about it.
  if (!match || match.at(-1) || !isAgent(match[2])) return undefined;
  const step = stepOf(match, place, match[4]!, undefined);
  step.use = useOf(match[4] === "state_read" ? "read" : "write", match[5]!, match[6], match[7], match[8]);
  return step;
}

/** The payloads of a type nearly always have the same keys, so each list of keys is judged once, and then matched. */
const plainPayloadsOf = memoized((type): RegExp[] | undefined => {
  const { lifecycle, failure } = meaningOf(type, 0, false);
  return isPlainType(type) && !failure && (!lifecycle || type === "started" || type === "completed") ? [] : undefined;
});

function plainStep(text: string, place: RowPlace): Step | undefined {
  const match = ANY_LINE.exec(text);
  const known = match ? plainPayloadsOf(match[4]!) : undefined;
  if (!match || !known || !isPlainPayload(match[5]!, known)) return undefined;
  const type = match[4]!;
  const step = stepOf(match, place, type, match[5]);
  step.action = type === "started" ? "start" : type === "completed" ? "end" : undefined;
  return step;
}

function isPlainPayload(text: string, known: RegExp[]): boolean {
  for (const pattern of known) if (pattern.test(text)) return true;
  if (known.length >= MAX_KNOWN_PAYLOADS) return false;
  const payload = JSON.parse(text) as object;
  const keys = Object.keys(payload);
  if (keys.some((key) => !/^\w+$/.test(key) || signalRuleOf(key) || bearsOnPlainEvents(key))) return false;
  // Only the top level matters, so a payload with nothing nested is enough to know by sight.
  const members = keys.map((key) => String.raw`"${key}": ?(?:"[^"\\]*(?:\\.[^"\\]*)*"|[^",{[]+)`);
  const pattern = new RegExp(String.raw`^\{${members.join(", ?")}\}$`);
  if (pattern.test(text)) known.push(pattern);
  return true;
}

function stepOf(match: RegExpExecArray, place: RowPlace, type: string, payloadText: string | undefined): Step {
  const step = blankStep(place);
  step.stamp = match[1];
  step.agent = match[2];
  step.run = match[3];
  step.type = type;
  step.id = match[match.length - 3];
  step.invocation = match[match.length - 2];
  step.source = { kind: "own", text: match.input, payloadText, extrasText: match[match.length - 1] ?? "" };
  return step;
}

function useOf(kind: Use["kind"], file: string, rev?: string, partial?: string, complete?: string): Use {
  const use = blankUse(kind, file);
  use.rev = rev === undefined ? undefined : Number(rev);
  use.status = partial ? "partial" : complete ? "complete" : undefined;
  return use;
}

function setExact(use: Use, piece: string | undefined, noteJson: string | undefined): void {
  use.exact = true;
  use.piece = piece;
  if (noteJson !== undefined) use.note = JSON.parse(noteJson) as string;
}
