// What an event means, in any dialect. Everything that tells starts, ends, failures, reads and writes asks here.
import { memoized } from "../base/memoized.js";
import { wordSet, wordsOf } from "./dialect/words.js";
import type { Lifecycle } from "./log-types.js";
import { isObject } from "../runtime/typescript/json-value.js";
import type { JsonObject } from "./records/parse-json.js";

const START = wordSet(`start started starting begin began begun spawn spawned launch launched running resumed opened
  enter entered`);
const END = wordSet(`end ended complete completed completion finish finished done stop stopped exit exited closed
  succeeded success terminated cancelled canceled shutdown`);
const FAIL = wordSet(`fail failed failure error errored err exception crash crashed fatal panic abort aborted timeout
  timedout killed died`);
/** Steps inside an agent's work. They start and fail without the agent doing so. */
const STEP = wordSet(`tool llm model call request response message stream http api function command cmd lock file
  connection retry validation parse`);
const ABOUT_STATUS = wordSet("status transition update updated change changed lifecycle");
const NEGATIONS = wordSet("no not non without zero");
const READ = wordSet("read reads reading load loaded loading get consume consumed");
const WRITE = wordSet(`write writes writing written wrote save saved put append appended update updated create created
  edit edited modified produce produced publish published stored`);

/** What a record's other fields say, as bits. */
export const Signal = { failure: 1, start: 2, end: 4, fail: 8, invocation: 16 } as const;

/** How a field's value is read as a signal. `presence` does not look at the value. */
export type SignalRule = "status" | "level" | "success" | "error" | "exit-code" | "span-code" | "presence";

const SIGNAL_RULES = new Map<string, SignalRule>(
  (
    [
      ["status", "status state to outcome result verdict new_status to_status new_state to_state"],
      ["level", "level severity levelname lvl log_level severity_text"],
      ["success", "ok success succeeded successful passed is_success"],
      ["error", "error err exception failed is_error has_error error_message error_msg traceback"],
      ["exit-code", "exit_code exitcode exit_status returncode return_code rc"],
    ] as const
  ).flatMap(([rule, keys]) => keys.split(" ").map((key) => [key, rule] as const)),
);

/** The rule for a top-level key, or for one under `parent`. */
export function signalRuleOf(key: string, parent?: string): SignalRule | undefined {
  if (parent === undefined && key === "invocation_id") return "presence";
  const name = wordsOf(key).join("_");
  const outer = parent === undefined ? undefined : signalRuleOf(parent);
  if (outer === "error" && ["message", "type", "name", "code"].includes(name)) return "error";
  if (outer === "status" && (name === "code" || name === "status_code")) return "span-code";
  return SIGNAL_RULES.get(name);
}

export function signalOf(rule: SignalRule, value: unknown): number {
  if (rule === "presence") return Signal.invocation;
  if (typeof value === "object") return 0;
  if (rule === "status") return typeof value === "string" && value.length <= 24 ? signalOfStatus(value) : 0;
  return isFailing(rule, value) ? Signal.failure : 0;
}

function isFailing(rule: SignalRule, value: unknown): boolean {
  if (rule === "success") return value === false;
  if (rule === "exit-code") return typeof value === "number" && value !== 0;
  if (rule === "span-code") return value === 2 || (typeof value === "string" && /error$/i.test(value));
  if (rule === "level") return typeof value === "string" && /^(err|fatal|crit|panic|severe|emerg)/i.test(value);
  return value === true || (typeof value === "string" && !/^(|none|null|false|no|ok|0)$/i.test(value));
}

const signalOfStatus = memoized((status): number => {
  const words = wordsOf(status);
  if (words.join("") === "inprogress") return Signal.start;
  const lifecycle = words.length <= 2 ? readType(status).said : undefined;
  return lifecycle ? Signal[lifecycle] : 0;
});

interface TypeReading {
  said: Lifecycle | undefined;
  /** The words beside the lifecycle's: `phase` in `PhaseCompleted`. */
  subject: string;
  isStep: boolean;
  isAboutStatus: boolean;
  /** `open` leaves it to the `mode` to say which. */
  access: "read" | "write" | "open" | undefined;
}

const readType = memoized((type): TypeReading => {
  const words = wordsOf(type.replace(/timed[\W_]?out/i, "timeout"));
  const has = (set: ReadonlySet<string>): boolean => words.some((word) => set.has(word));
  const said = has(FAIL) ? "fail" : has(END) ? "end" : has(START) ? "start" : undefined;
  const isOpening = /^(open|open(ed)? file|file open(ed)?)$/.test(words.join(" "));
  return {
    said: has(NEGATIONS) ? undefined : said,
    subject: words.filter((word) => !FAIL.has(word) && !END.has(word) && !START.has(word)).join(" "),
    isStep: has(STEP),
    isAboutStatus: has(ABOUT_STATUS) || words.length === 0 || /^(agent|task|job|run|step|state)$/.test(words.join()),
    access: has(WRITE) ? "write" : has(READ) ? "read" : isOpening ? "open" : undefined,
  };
});

export interface Meaning {
  /** An agent's work, or a named part of it, began or ended. */
  lifecycle: Lifecycle | undefined;
  /** Something went wrong, whether or not it ended the work. */
  failure: boolean;
}

/** `isOwnType`: the type stood in `event_type`. With an `invocation_id`, only our three built-in types are lifecycle. */
export function meaningOf(type: string | undefined, signals: number, isOwnType: boolean): Meaning {
  const { said, subject, isStep, isAboutStatus } = readType(type ?? "");
  const failure = said === "fail" || (signals & (Signal.failure | Signal.fail)) !== 0;
  if (isOwnType && signals & Signal.invocation) {
    const isBuiltIn = type === "started" || type === "completed" || type === "failed";
    return isBuiltIn ? { lifecycle: said, failure: said === "fail" } : { lifecycle: undefined, failure };
  }
  if (isStep) return { lifecycle: undefined, failure };
  const byStatus = (["fail", "end", "start"] as const).find((name) => signals & Signal[name]);
  const lifecycle = said ?? (isAboutStatus ? byStatus : undefined);
  // A bare `error` reports a problem. It does not say that the agent stopped.
  if (!subject && /^(err|error|exception)$/i.test(type ?? "")) return { lifecycle: undefined, failure };
  return { lifecycle: lifecycle === "end" && failure ? "fail" : lifecycle, failure };
}

/** What starts and ends in a lifecycle event: `phase` for `PhaseCompleted`, nothing for `started`. */
export function subjectOf(type: string | undefined): string {
  return readType(type ?? "").subject;
}

export interface Access {
  kind: "read" | "write";
  /** As written, with forward slashes and no leading `./`. */
  file: string;
  piece: string | undefined;
  rev: number | undefined;
  /** In lower case, such as `partial`. */
  status: string | undefined;
  note: string | undefined;
  /** The type does not say "read" or "write": the file is a result that an ending names. */
  inferred: boolean;
}

export interface AccessEvidence {
  type: string | undefined;
  lifecycle: Lifecycle | undefined;
  payload: unknown;
  record: JsonObject;
}

const FILE_KEYS = [
  ...wordSet(`file path filepath filename statefile inputfile inputpath sourcefile sourcepath targetfile targetpath
    artifact artifactpath target resource key uri`),
];
const RESULT_KEYS = [...wordSet("result resultfile resultpath output outputfile outputpath artifact artifactpath")];
/** These hold a prompt or a host as often as a file, so only a value that looks like a path counts. */
const VAGUE_FILE_KEYS = { read: ["input", "source", "src"], write: ["dest", "destination", "dst"] };
const PATH = /^(?!\w+:\/\/)\S+\.[a-z]\w{0,7}$/i;

const squeezed = memoized((key) => wordsOf(key).join(""));

export function looksLikePath(value: unknown): value is string {
  return typeof value === "string" && value.includes(".") && PATH.test(value);
}

/** Whether a key may name a file or not, depending on what its value looks like. */
export function mayHoldPath(key: string): boolean {
  return [...RESULT_KEYS, ...VAGUE_FILE_KEYS.read, ...VAGUE_FILE_KEYS.write].includes(squeezed(key));
}

/** The file that an event read or wrote, if it says so. */
export function accessOf({ type, lifecycle, payload, record }: AccessEvidence): Access | undefined {
  const { access, said } = readType(type ?? "");
  const isResult = !access && (lifecycle === "end" || lifecycle === "fail");
  if (access ? access !== "open" && (said === "fail" || said === "start") : !isResult) return undefined;

  const fields = new Map<string, unknown>();
  for (const source of isObject(payload) ? [record, payload] : [record]) {
    for (const key of Object.keys(source)) fields.set(squeezed(key), source[key]);
  }
  const text = (...keys: string[]): string | undefined =>
    keys.map((key) => fields.get(key)).find((value): value is string => typeof value === "string" && value !== "");
  const kind = access === "open" ? (/^[wax]/i.test(text("mode") ?? "") ? "write" : "read") : (access ?? "write");
  const file = isResult
    ? text(...RESULT_KEYS)
    : (text(...FILE_KEYS) ??
      VAGUE_FILE_KEYS[kind].map((key) => fields.get(key)).find(looksLikePath) ??
      text(...RESULT_KEYS, "piece"));
  if (file === undefined || (isResult && !looksLikePath(file))) return undefined;

  const isPartial = fields.get("partial") === true || fields.get("ispartial") === true;
  return {
    kind,
    file: file.replaceAll("\\", "/").replace(/^\.\//, ""),
    piece: text("piece"),
    rev: ["rev", "revision", "version"].map((key) => fields.get(key)).find((value) => typeof value === "number"),
    status: isPartial ? "partial" : text("status", "filestatus", "resultstatus")?.toLowerCase(),
    note: text("note", "reason"),
    inferred: isResult,
  };
}
