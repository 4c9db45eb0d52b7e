import type { LogEntry, LogEvent } from "../../../log/dialect/log-event.js";
import { memoized, wordsOf } from "../../../log/dialect/words.js";
import { accessOf, looksLikePath } from "../../../log/meaning.js";
import { DOT } from "../../../log/records/ascii.js";
import { isObject } from "../../../log/records/parse-json.js";
import { EXTERNAL_AGENT, FLEET_AGENT } from "../../../runtime/typescript/event.js";
import { hashText } from "../hash-text.js";
import { blankStep, blankUse, PARTIAL_ENDING, type Source, type Step, type Use } from "../step.js";
import { type EventFields, fieldsOf, shortText } from "./event-fields.js";
import { aboutFile, fileListOf } from "./named-files.js";

const PARTIAL = /(?<!\b(?:not?|non)[\W_]?)(?:partial|incomplete|truncated)/i;
const MAX_CHANGE_LENGTH = 4096;
/** Shorter ids are counters, which each agent or run may keep for itself. */
export const UNIQUE_ID_BYTES = 16;
const IMPLIED_OPERATIONS = new Map<string | undefined, string>([
  [EXTERNAL_AGENT, "external"],
  [FLEET_AGENT, "reset"],
]);

const readType = memoized((type) => {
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

type TypeReading = ReturnType<typeof readType>;

/** The step of a row in any dialect. */
export function parsedStep(entry: LogEntry): Step {
  const step = blankStep(entry.file, entry.line, entry.offset, entry.length);
  if (entry.kind !== "event") {
    step.action = entry.kind;
    return step;
  }
  const type = readType(entry.type ?? "");
  const fields = fieldsOf(entry);
  step.time = entry.time;
  step.agent = entry.agent;
  step.run = entry.run;
  step.type = entry.type;
  step.id = stepIdOf(entry.record.event_id ?? entry.record.eventId);
  step.invocation = entry.invocation ?? shortText(fields.instance ?? entry.record.pid);
  step.task = shortText(fields.task);
  step.source = sourceOf(entry);
  step.action = actionOf(entry, type, fields);
  if (step.action === "handoff") {
    step.about = shortText(fields.receiver);
    step.agent = shortText(fields.sender) ?? entry.agent;
  } else {
    if (entry.failure) step.about = shortText(fields.error ?? entry.payload);
    // A type such as `state_access` leaves it to the payload to say which kind.
    const op = type.accesses || entry.lifecycle || type.isLock ? undefined : shortText(fields.op);
    if (op !== undefined && readType(op).accesses) step.use = usesOf({ ...entry, type: op }, readType(op), fields);
    else if (startsWithInputs(entry, fields)) step.use = inputsOf(entry, fields);
    else if (!type.takesLock && !type.freesLock) step.use = usesOf(entry, type, fields);
  }
  if (step.action === "end" && !step.use && statusOf(type, fields) === "partial") step.about = PARTIAL_ENDING;
  if (isOwnProcess(step, fields)) step.invocation ??= shortText(fields.process);
  return step;
}

export function stepIdOf(eventId: unknown): Step["id"] {
  const id = shortText(eventId);
  return id !== undefined && Buffer.byteLength(id) >= UNIQUE_ID_BYTES ? hashText(id) : id;
}

/** In the payload of a tool call, or beside another agent's name, a pid is that of a child. */
function isOwnProcess({ action, use, agent, type = "", source }: Step, fields: EventFields): boolean {
  if (source!.isOwn || /spawn|launch|child/i.test(type) || (typeof fields.agent === "string" && fields.agent !== agent))
    return false;
  return use !== undefined || (action !== undefined && action !== "problem");
}

const sharedPaths = memoized((json) => (JSON.parse(json) as (string | null)[]).map((path) => path ?? undefined));

export function sourceOf({ time, agent, run, type, sources, payload, record }: LogEvent): Source {
  // A time can stand before the record, in no field.
  const paths = [time, agent, run, type].map((value, role) =>
    value === undefined ? null : (sources[role]?.path ?? "time"),
  );
  const isOwn = hasOwnIds(record);
  return {
    paths: sharedPaths(JSON.stringify(paths)),
    isOwn,
    payload: () => payload,
    record: () => record,
    member: undefined,
    fits: false,
  };
}

function hasOwnIds(record: LogEvent["record"]): boolean {
  return typeof record.event_id === "string" && "invocation_id" in record;
}

export function plainPath(file: string): string {
  return file.charCodeAt(0) === DOT && file.startsWith("./") ? file.slice(2) : file;
}

function actionOf(event: LogEvent, type: TypeReading, fields: EventFields): Step["action"] {
  if (type.isHandoff && shortText(fields.receiver) !== undefined) return "handoff";
  if (type.takesLock) return "lock";
  if (type.freesLock) return "unlock";
  // An orchestrator that logs the start or end of another agent has not itself started or ended.
  const subject = event.lifecycle && /agent|worker|child|spawn|launch/i.test(event.type ?? "") && fields.agent;
  if (typeof subject === "string" && subject !== event.agent) return undefined;
  return event.lifecycle ?? (event.failure ? "problem" : undefined);
}

function usesOf(event: LogEvent, type: TypeReading, fields: EventFields): Use | undefined {
  if (typeof fields.file === "string" || !mayNameFiles(event, type, fields)) return useOf(event, type, fields);
  const useAbout = (named: unknown, mayBeName: boolean): Use | undefined => {
    const flat = aboutFile(event, named, mayBeName);
    return flat && useOf(flat, type, fieldsOf(flat));
  };
  const list = fileListOf(fields, type.reads) ?? [];
  const isOfFiles = list === fields.file || list === fields.files;
  const flat = useOf(event, type, fields);
  if (flat && !isOfFiles && !isObject(fields.file)) return flat;
  // `results` and the like may as well hold texts.
  const named = list.filter((each) => isOfFiles || typeof each !== "string" || looksLikePath(each));
  const several = named.flatMap((each) => useAbout(each, isOfFiles) ?? []);
  if (several[0]) return { ...several[0], several };
  const holder = [fields.file, fields.holder].find(isObject);
  return useAbout(holder, holder === fields.file) ?? flat;
}

function startsWithInputs({ lifecycle }: LogEvent, { input, inputs }: EventFields): boolean { return lifecycle === "start" && (Array.isArray(inputs) || looksLikePath(input));
}

/** Nothing else in a start is about its inputs. */
function inputsOf(start: LogEvent, { input, inputs }: EventFields): Use | undefined {
const payload = Array.isArray(inputs) ? {} : { input };
const read = { ...start, type: "read", lifecycle: undefined, record: {}, payload };
  return usesOf(read, readType("read"), { inputs });
}

/** Whether what the event did may depend on the members of a list, or of an object that could hold anything. */
export function mayHideFiles(event: LogEvent): boolean {
  const fields = fieldsOf(event);
  if (startsWithInputs(event, fields)) return Array.isArray(fields.inputs);
  const [own, op] = [readType(event.type ?? ""), readType(shortText(fields.op) ?? "")];
  const type = op.accesses && !own.accesses ? op : own;
  if (typeof fields.file === "string" || !mayNameFiles(event, type, fields)) return false;
  return isObject(fields.holder) || fileListOf(fields, type.reads) !== undefined;
}

function mayNameFiles({ lifecycle }: LogEvent, type: TypeReading, fields: EventFields): boolean {
  const isEnding = lifecycle === "end" || lifecycle === "fail";
  return type.accesses || type.isMark || isEnding || statusOf(type, fields) === "partial";
}

function useOf(event: LogEvent, type: TypeReading, fields: EventFields): Use | undefined {
  const status = statusOf(type, fields);
  const access = type.accesses || (event.lifecycle && event.lifecycle !== "start") ? accessOf(event) : undefined;
  if (!access) return namedUse(event, type, fields, status);
  

  const isAppend = type.isAppend || fields.op === "append" || fields.mode === "a" || fields.mode === "append";
  const isMark = fields.op === "mark" || (type.isMark && status !== undefined);
  const kind = access.kind === "read" ? "read" : isAppend ? "append" : isMark ? "mark" : "write";
const hasFailed = type.accesses && event.failure && status !== "partial";
// A read that reports an error did not happen. A write that does may have left anything.
if (hasFailed && kind !== "write") return undefined;

const use = blankUse(hasFailed ? "failed-write" : kind, access.file);
use.piece = access.piece;
use.key = shortText(fields.key);
if (hasFailed) return Object.assign(use, { inferred: true });
  use.rev = access.rev;
  use.op = shortText(fields.op) ?? IMPLIED_OPERATIONS.get(event.agent);
  use.before = hashOf(fields.before);
  use.after = kind === "append" ? undefined : hashOf(fields.after);
  use.exact = isCommitted(event, use);
  use.status = status;
  use.note = shortText(access.note ?? (status === "partial" ? fields.error : undefined));
  use.change = changeOf(use.exact || fields.value === undefined ? fields.patch : fields.value);
  if (use.exact && kind === "append") {
    const { offset, bytes } = event.payload as Record<string, unknown>;
    if (typeof offset === "number" && typeof bytes === "number") [use.offset, use.bytes] = [offset, bytes];
  }
  use.guarded = fields.guard === 0 || Boolean(fields.guard);
  use.inferred = access.inferred;
  return use;
}

/** An event such as `completed` or `marked_partial` that gives a file's status, though its type is not a write. */
function namedUse(event: LogEvent, type: TypeReading, fields: EventFields, status: Use["status"]): Use | undefined {
  if (typeof fields.file !== "string" || fields.file === "" || type.accesses) return undefined;
  const isAboutResult = type.isMark || event.lifecycle === "end" || /result|output/i.test(event.type ?? "");
  if (status === undefined || (status === "complete" && !isAboutResult)) return undefined;
  const use = blankUse(type.isMark ? "mark" : "write", plainPath(fields.file.replaceAll("\\", "/")));
  use.status = status;
  use.note = shortText(fields.error);
  use.inferred = true;
  return use;
}

function statusOf(type: TypeReading, { status, partial, whole }: EventFields): Use["status"] {
  const said = typeof status === "string" ? status : "";
  if (type.saysPartial || partial === true || whole === false || PARTIAL.test(said)) return "partial";
  return whole === true || /^(completed?|final|full|done)$/i.test(said) ? "complete" : undefined;
}

/** Whether it has all that the accessors log. */
function isCommitted({ type, record, payload }: LogEvent, use: Use): boolean {
  if (!hasOwnIds(record) || !isObject(payload)) return false;
  if (type === "state_written") return use.rev !== undefined && use.op !== undefined && use.after !== undefined;
  return type === "state_read" ? use.rev !== undefined && use.piece !== undefined : type === "state_appended";
}

function hashOf(value: unknown): number | null | undefined {
  return value === null ? null : typeof value === "string" && value.length <= 256 ? hashText(value) : undefined;
}

export function changeOf(value: unknown): string | undefined {
  const text = value === undefined ? undefined : JSON.stringify(value);
  return text !== undefined && text.length > MAX_CHANGE_LENGTH ? `#${hashText(text)}` : text;
}
