// What a parsed event did with a file.
import type { LogEvent } from "../../../log/dialect/log-event.js";
import { accessOf, looksLikePath } from "../../../log/meaning.js";
import { DOT } from "../../../log/records/ascii.js";
import { isObject } from "../../../runtime/typescript/json-value.js";
import { EXTERNAL_AGENT, FLEET_AGENT } from "../../../runtime/typescript/event.js";
import { hashText } from "../hash-text.js";
import { blankUse, type Use } from "../step.js";
import { type EventFields, fieldsOf, shortText } from "./event-fields.js";
import { aboutFile, fileListOf } from "./named-files.js";
import { readType, statusOf, type TypeReading } from "./type-reading.js";

const MAX_CHANGE_LENGTH = 4096;
const IMPLIED_OPERATIONS = new Map<string | undefined, string>([
  [EXTERNAL_AGENT, "external"],
  [FLEET_AGENT, "reset"],
]);

export function parsedUse(event: LogEvent, type: TypeReading, fields: EventFields): Use | undefined {
  // A type such as `state_access` leaves it to the payload to say which kind.
  const op = type.accesses || event.lifecycle || type.isLock ? undefined : shortText(fields.op);
  if (op !== undefined && readType(op).accesses) return usesOf({ ...event, type: op }, readType(op), fields);
  if (startsWithInputs(event, fields)) return inputsOf(event, fields);
  return type.takesLock || type.freesLock ? undefined : usesOf(event, type, fields);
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

function startsWithInputs({ lifecycle }: LogEvent, { input, inputs }: EventFields): boolean {
  return lifecycle === "start" && (Array.isArray(inputs) || looksLikePath(input));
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

export function hasOwnIds(record: LogEvent["record"]): boolean {
  return typeof record.event_id === "string" && "invocation_id" in record;
}

export function plainPath(file: string): string {
  return file.charCodeAt(0) === DOT && file.startsWith("./") ? file.slice(2) : file;
}
