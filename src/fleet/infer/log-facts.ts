import { isObject } from "../../runtime/typescript/json-value.js";
import { ROLES } from "../../log/log-types.js";
import { accessOf } from "../../log/meaning.js";
import type { LogEvent } from "../../log/read-events.js";
import { BUILT_IN_EVENTS, EXTERNAL_AGENT, FLEET_AGENT, OPERATOR_AGENT } from "../../runtime/typescript/event.js";
import { PHASE_CHANGED } from "../../runtime/typescript/phases-settings.js";
import { TASK_ADDED, TASK_MOVED } from "../../runtime/typescript/tasks-settings.js";
import { addSample, emptyShape, type Shape } from "../../spec/infer/shape-of.js";
import { BUILT_IN_EVENT_FIELDS } from "../../spec/rules/names.js";

/** Past this many agents, types, fields or files, they are ids and not names, and new ones are passed over. */
const MAX_NAMES = 200;
const MAX_PATHS = 50_000;
const NOT_AGENTS = [EXTERNAL_AGENT, FLEET_AGENT, OPERATOR_AGENT];
const MOVE_TYPES = [TASK_ADDED, TASK_MOVED, PHASE_CHANGED];
const KEY_FIELDS = ["key", "keys", "section", "field", "fields"];

/** How often something occurs, and one place where it does. */
export interface Sighting {
  count: number;
  file: string;
  /** 0 if it is not known. */
  line: number;
}

/** What one agent did to one file, as the log spells its path. */
export interface Use extends Sighting {
  path: string;
  kind: "read" | "write";
  agent: string;
  /** The piece's name, if the log gives it. */
  piece?: string;
  /** The top-level key that it concerned, if the log gives it. */
  key?: string;
  /** The accessors' `op`. */
  op?: string;
  /** The accessors logged its hash and not its value. */
  hashesOnly: boolean;
}

/** One way in which a task or the phase has moved. */
export interface Move {
  type: string;
  /** Unset for a new task. */
  from?: string;
  to: string;
  reason?: string;
}

export interface LogFacts {
  events: number;
  agents: Map<string, Sighting & { usesAccessors: boolean }>;
  runs: Set<string>;
  types: Map<string, Sighting & { version: number; payload: Shape }>;
  /** The keys beside a payload. */
  fields: Map<string, Shape>;
  /** The paths at which each role was found. */
  sources: Map<keyof typeof OWN_PATHS, Set<string>>;
  uses: Map<string, Use>;
  moves: Map<string, Move>;
  sampled: boolean;
  notes: string[];
}

export const OWN_PATHS = {
  time: "timestamp",
  agent: "agent_id",
  run: "run_id",
  type: "event_type",
  payload: "payload",
};

export function noFacts(): LogFacts {
  return {
    events: 0,
    agents: new Map(),
    runs: new Set(),
    types: new Map(),
    fields: new Map(),
    sources: new Map(),
    uses: new Map(),
    moves: new Map(),
    sampled: false,
    notes: [],
  };
}

export function noteEvent(facts: LogFacts, event: LogEvent): void {
  const { agent, run, type, record, file, line } = event;
  facts.events++;
  if (run !== undefined && facts.runs.size < MAX_PATHS) facts.runs.add(run);
  noteLayout(facts, event);
  noteMove(facts, event);

  if (type !== undefined && !BUILT_IN_EVENTS.includes(type)) {
    const seen = entryOf(facts, "types", type, () => ({ count: 0, file, line, version: 1, payload: emptyShape() }));
    if (seen) {
      seen.count++;
      seen.version = Math.max(seen.version, versionOf(event));
      addSample(seen.payload, event.payload);
    }
  }
  if (agent === undefined || NOT_AGENTS.includes(agent)) return;
  const seen = entryOf(facts, "agents", agent, () => ({ count: 0, file, line, usesAccessors: true }));
  if (seen) {
    seen.count++;
    seen.usesAccessors &&= "event_id" in record && "invocation_id" in record;
  }
  noteUses(facts, event, agent);
}

/** An event that names no version is of the first. */
export function versionOf({ record: { event_version: version } }: LogEvent): number {
  return typeof version === "number" && Number.isSafeInteger(version) ? version : 1;
}

function noteLayout(facts: LogFacts, { record, payload, sources }: LogEvent): void {
  const keys = Object.keys(record);
  const holder = keys.find((key) => record[key] === payload);
  const paths = [...sources.map((source) => source?.path), holder];
  for (const [index, role] of [...ROLES, "payload" as const].entries()) {
    const path = paths[index];
    if (path !== undefined) facts.sources.set(role, (facts.sources.get(role) ?? new Set<string>()).add(path));
  }
  for (const key of holder === undefined ? [] : keys) {
    if (BUILT_IN_EVENT_FIELDS.includes(key) || paths.some((path) => path === key || path?.startsWith(`${key}.`)))
      continue;
    const shape = entryOf(facts, "fields", key, emptyShape);
    if (shape) addSample(shape, record[key]);
  }
}

function noteMove(facts: LogFacts, { type = "", payload, record }: LogEvent): void {
  if (!MOVE_TYPES.includes(type) || !isObject(payload) || !("event_id" in record)) return;
  const [from, to, reason] = [payload.from, payload.to, payload.reason].map((part) =>
    typeof part === "string" ? part : undefined,
  );
  if (to === undefined) return;
  const move = { type, from, to, reason };
  entryOf(facts, "moves", JSON.stringify(move), () => move);
}

function noteUses(facts: LogFacts, event: LogEvent, agent: string): void {
  const access = accessOf(event);
  if (!access) return;
  const { kind, file: path, piece } = access;
  const payload = isObject(event.payload) ? event.payload : {};
  const op = typeof payload.op === "string" ? payload.op : undefined;
  const keys = keysIn(payload).filter((key) => key !== path);
  for (const key of keys.length > 0 ? keys : [undefined]) {
    const id = JSON.stringify([path, kind, agent, piece, key, op]);
    const use = entryOf(facts, "uses", id, () => ({
      count: 0,
      file: event.file,
      line: event.line,
      path,
      kind,
      agent,
      piece,
      key,
      op,
      hashesOnly: op !== undefined && typeof payload.after === "string" && !payload.patch && !payload.blob,
    }));
    if (use) use.count++;
  }
}

function keysIn(payload: Record<string, unknown>): string[] {
  const patch: unknown[] = Array.isArray(payload.patch) ? payload.patch : [];
  const patched = patch.map((step) =>
    isObject(step) && typeof step.path === "string" ? step.path.split("/")[1] : undefined,
  );
  const named = KEY_FIELDS.flatMap((field) => payload[field]);
  const keys = [...named, ...patched.map((key) => key?.replaceAll("~1", "/").replaceAll("~0", "~"))];
  return [...new Set(keys.filter((key) => typeof key === "string"))];
}

type Tables = Pick<LogFacts, "agents" | "types" | "fields" | "uses" | "moves">;
type EntryOf<Name extends keyof Tables> = Tables[Name] extends Map<string, infer Entry> ? Entry : never;

function entryOf<Name extends keyof Tables>(
  facts: LogFacts,
  name: Name,
  key: string,
  create: () => EntryOf<Name>,
): EntryOf<Name> | undefined {
  const table = facts[name] as Map<string, EntryOf<Name>>;
  const limit = name === "uses" ? MAX_PATHS : MAX_NAMES;
  if (table.has(key)) return table.get(key);
  if (table.size < limit) return table.set(key, create()).get(key);
  const note = `The log has more than ${limit} different ${name === "uses" ? "reads and writes" : name}. The rest were passed over.`;
  if (!facts.notes.includes(note)) facts.notes.push(note);
  return undefined;
}
