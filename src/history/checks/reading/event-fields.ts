import { cutText } from "../../../base/cut-text.js";
import type { LogEvent } from "../../../log/dialect/log-event.js";
import { memoized } from "../../../base/memoized.js";
import { wordSet, wordsOf } from "../../../log/dialect/words.js";
import type { JsonObject } from "../../../log/records/parse-json.js";
import { isObject } from "../../../runtime/typescript/json-value.js";

/** The names under which hand-written events say each thing, without separators. */
const KIN = {
  file: "file path filepath filename statefile",
  files: "files paths filepaths filenames statefiles artifacts",
  input: "input inputfile inputpath",
  inputs: "inputs inputfiles",
  outputs: "outputs outputfiles results",
  holder: "artifact resource document result output",
  key: "key field",
  status: "status filestatus resultstatus",
  whole: "complete iscomplete",
  partial: "partial ispartial incomplete truncated",
  op: "op operation action access",
  before: "before beforehash hashbefore prevhash previoushash oldhash basehash",
  after: "after afterhash hashafter newhash hash sha256 sha checksum digest contenthash etag",
  value: "value newvalue content newstate",
  patch: "patch",
  guard: "locked lock lockheld underlock withlock cas ifversion expectedversion expectedrev ifmatch",
  mode: "mode",
  error: "error err exception errormessage reason message msg note",
  receiver: "to toagent target targetagent next nextagent recipient receiver assignee destination",
  sender: "from fromagent sourceagent",
  task: "taskid task",
  instance: "invocationid invocation instanceid instance",
  process: "pid processid workerid",
  agent: "agent agentid agentname worker child",
};

export type EventFields = Partial<Record<keyof typeof KIN, unknown>>;

const MEANINGS = new Map(
  Object.entries(KIN).flatMap(([meaning, names]) => [...wordSet(names)].map((name) => [name, meaning] as const)),
);
export const meaningOfKey = memoized((key) => MEANINGS.get(wordsOf(key).join("")) as keyof EventFields | undefined);

/** What an event says beyond its time, agent, run and type. The payload outranks the record around it. */
export function fieldsOf({ payload, record }: Pick<LogEvent, "payload" | "record">): EventFields {
  const fields: EventFields = {};
  if (isObject(payload)) gather(payload, fields);
  gather(record, fields);
  return fields;
}

function gather(source: JsonObject, fields: EventFields): void {
  for (const key in source) {
    const meaning = meaningOfKey(key);
    if (meaning !== undefined && fields[meaning] === undefined) fields[meaning] = source[key];
  }
}

export const MAX_TEXT_LENGTH = 200;

/** A name or a short remark. An object gives its `message`, `name` or `id`. */
export function shortText(value: unknown): string | undefined {
  const inner = isObject(value) ? (value.message ?? value.name ?? value.id) : value;
  const text = typeof inner === "number" ? String(inner) : inner;
  if (typeof text !== "string" || text === "") return undefined;
  if (text.length <= MAX_TEXT_LENGTH) return text;
  // A slice would keep the whole text alive.
  return Buffer.from(cutText(text, MAX_TEXT_LENGTH - 1)).toString();
}
