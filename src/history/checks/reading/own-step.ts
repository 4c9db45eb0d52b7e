// The accessors print their keys in one order, so one regular expression can both prove that a line is JSON and pick
// out its fields, in a fraction of the time that parsing takes. Any line that it does not fit is parsed instead.
import { blankStep, blankUse, type RowPlace, type Step, type Use } from "../step.js";

const PLAIN = String.raw`[^"\\\x00-\x1f]`;
const STRING = String.raw`"${PLAIN}*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${PLAIN}*)*"`;
const SCALAR = String.raw`${STRING}|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null`;
const NAME = `"(${PLAIN}{1,256})"`;
const NAME_OR_NULL = `(?:${NAME}|null)`;
const REVISION = String.raw`(0|[1-9]\d{0,14})`;
const STATUS = `"status":(?:"(?:(p)artial|(c)omplete)"|null)(?:,"note":(${STRING}))?`;

const objectOf = (value: string): string => String.raw`\{(?:${STRING}:${value}(?:,(?=")|(?=\})))*\}`;
const arrayOf = (value: string): string => String.raw`\[(?:${value}(?:,(?!\])|(?=\])))*\]`;

function jsonValue(depth: number): string {
  if (depth === 0) return `(?:${SCALAR})`;
  const inner = jsonValue(depth - 1);
  return `(?:${SCALAR}|${objectOf(inner)}|${arrayOf(inner)})`;
}

const TIME = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z`;
const OPENING = String.raw`^\{"timestamp":"(${TIME})","agent_id":${NAME},"run_id":${NAME},"event_type":`;
const CLOSING = String.raw`,"event_id":${NAME},"invocation_id":${NAME_OR_NULL}((?:,${STRING}:${jsonValue(0)})*)\}\r?$`;

const READ = new RegExp(
  String.raw`${OPENING}"state_read","payload":\{"piece":${NAME},"file":${NAME},"rev":${REVISION},${STATUS}\}${CLOSING}`,
);
const WRITTEN = new RegExp(
  String.raw`${OPENING}"state_written","payload":\{"file":${NAME},"piece":${NAME_OR_NULL},"rev":${REVISION},` +
    String.raw`"op":${NAME},"before":${NAME_OR_NULL},"after":${NAME_OR_NULL},${STATUS}` +
    String.raw`(?:,"patch":(${arrayOf(objectOf(jsonValue(2)))})|,"blob":${STRING})?\}${CLOSING}`,
);
const OTHER = new RegExp(String.raw`${OPENING}${NAME},"payload":(${objectOf(jsonValue(2))})${CLOSING}`);

/** Types that say something in their payload, which the general reader takes out. */
const NEEDS_PARSING = /^state_|^failed$|hand|deleg|transfer/i;
const FIRST_NAME_AT = '{"timestamp":"2026-01-01T00:00:00.000Z","agent_id":"'.length;

export function ownStep(text: string, place: RowPlace): Step | undefined {
  const typeAt = text.indexOf('"event_type":"', FIRST_NAME_AT);
  if (typeAt < 0) return undefined;
  const name = typeAt + '"event_type":"'.length;
  if (text.startsWith("state_r", name)) return readStep(text, place);
  return text.startsWith("state_w", name) ? writtenStep(text, place) : otherStep(text, place);
}

function readStep(text: string, place: RowPlace): Step | undefined {
  const match = READ.exec(text);
  if (!match) return undefined;
  const step = stepOf(match, place, "state_read", undefined);
  step.use = exactUse("read", match[5]!, match[4], match[6]!);
  setStatus(step.use, match[7], match[8], match[9]);
  return step;
}

function writtenStep(text: string, place: RowPlace): Step | undefined {
  const match = WRITTEN.exec(text);
  if (!match) return undefined;
  const step = stepOf(match, place, "state_written", undefined);
  const use = (step.use = exactUse(match[7] === "mark" ? "mark" : "write", match[4]!, match[5], match[6]!));
  use.op = match[7];
  use.before = match[8] ?? null;
  use.after = match[9] ?? null;
  use.change = match[13];
  setStatus(use, match[10], match[11], match[12]);
  return step;
}

function otherStep(text: string, place: RowPlace): Step | undefined {
  const match = OTHER.exec(text);
  const type = match?.[4];
  if (!match || type === undefined) return undefined;
  const action = type === "started" ? "start" : type === "completed" ? "end" : undefined;
  // Only a log written by hand names a file in these, and the general reader knows what that can mean.
  if (/"(file|path|result|output)/.test(match[5]!) || (!action && NEEDS_PARSING.test(type))) return undefined;
  const step = stepOf(match, place, type, match[5]);
  step.action = action;
  return step;
}

function stepOf(match: RegExpExecArray, place: RowPlace, type: string, payloadText: string | undefined): Step {
  const step = blankStep(place);
  step.stamp = match[1];
  step.agent = match[2];
  step.run = match[3];
  step.type = type;
  step.id = match[match.length - 3];
  step.invocation = match[match.length - 2];
  step.source = { kind: "own", text: match.input, payloadText, extrasText: match[match.length - 1]! };
  return step;
}

function exactUse(kind: Use["kind"], file: string, piece: string | undefined, rev: string): Use {
  const use = blankUse(kind, file);
  use.piece = piece;
  use.rev = Number(rev);
  use.exact = true;
  return use;
}

function setStatus(use: Use, partial?: string, complete?: string, noteJson?: string): void {
  use.status = partial ? "partial" : complete ? "complete" : undefined;
  if (noteJson !== undefined) use.note = JSON.parse(noteJson) as string;
}
