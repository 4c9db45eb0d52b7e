import { memoized } from "../../base/memoized.js";
import { wordSet, wordsOf } from "../../log/dialect/words.js";
import type { LogEvent } from "../../log/read-events.js";
import { type JsonObject, valueAt } from "../../log/records/parse-json.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { BARE_ID, EXPLICIT, type Part, rankField } from "./foreign-fields.js";
import { kindOfName } from "./foreign-statuses.js";

const MAX_DEPTH = 4;
const LONGEST_STATUS = 60;
const LONGEST_ID = 1000;
const ARROW = /\s*(?:-+>|=>|→)\s*/;
/** In such an event, a bare `from` and `to` are agents. */
const BETWEEN_AGENTS = wordSet(`handoff handover hand message msg mail send sent delegate delegated delegation assign
  assigned reassign reassigned route routed transfer`);
const isBetweenAgents = memoized((type) => wordsOf(type).some((word) => BETWEEN_AGENTS.has(word)));

/** Dotted paths that a person chose, in place of those that are found by name. */
export interface TransitionFields {
  task: string;
  from?: string;
  to: string;
}

export interface Transition {
  task: string;
  /** The path of the field that names the task. */
  taskField: string;
  /** That field's name says that it is a task's, which a bare `id` does not. */
  isNamed: boolean;
  from: string | undefined;
  to: string;
  /** The record has no field for where the task came from, so it may be about something else. */
  isBare: boolean;
  toField: string;
  title: string | undefined;
  agent: string | undefined;
  error: string | undefined;
}

interface Found {
  path: string;
  value: unknown;
  rank: number;
}

type Parts = Partial<Record<Part, Found>>;

/** The move of a task that an event records, however it spells and nests `task`, `from` and `to`. */
export function transitionOf(event: LogEvent, chosen?: TransitionFields): Transition | undefined {
  const parts: Parts = {};
  findParts(event.record, "", 1, parts);
  const field = (path: string): Found => ({ path, value: valueAt(event.record, path), rank: 2 * EXPLICIT });
  const task = chosen ? field(chosen.task) : parts.task;
  const [from, to] = chosen ? [field(chosen.from ?? ""), field(chosen.to)] : sidesOf(parts);
  const [id, source, target] = [nameOf(task, LONGEST_ID), nameOf(from), nameOf(to)];
  if (!task || !to || id === undefined || target === undefined) return undefined;

  if (to.rank < EXPLICIT && !kindOfName(target)) {
    const isAgent = event.agent !== undefined && (source === event.agent || target === event.agent);
    if (isAgent || isBetweenAgents(event.type ?? "")) return undefined;
  }
  const isOwnAgent = ![task.path, from?.path, to.path].includes(event.sources[1]?.path);
  return {
    task: id,
    taskField: task.path,
    isNamed: task.rank > BARE_ID,
    from: source,
    to: target,
    isBare: !from,
    toField: to.path,
    title: nameOf(parts.title, Infinity),
    agent: nameOf(parts.assignee) ?? (isOwnAgent ? event.agent : undefined),
    error: nameOf(parts.error, Infinity),
  };
}

function findParts(object: JsonObject, prefix: string, depth: number, parts: Parts): void {
  for (const key of Object.keys(object)) {
    const value = object[key];
    const path = prefix + key;
    if (isObject(value)) {
      if (depth < MAX_DEPTH) findParts(value, `${path}.`, depth + 1, parts);
      continue;
    }
    const ranked = rankField(path);
    // A task's first transition comes from nothing.
    if (!ranked || (value === null && ranked.part !== "from")) continue;
    if (ranked.rank > (parts[ranked.part]?.rank ?? 0)) parts[ranked.part] = { path, value, rank: ranked.rank };
  }
}

function sidesOf({ from, to, pair, status }: Parts): [from: Found | undefined, to: Found | undefined] {
  const both = splitPair(pair) ?? splitPair(status);
  if (both) return both;
  const plain = status && { ...status, rank: 2 * EXPLICIT };
  // Beside `prev_status` the new one is `status`, and a bare `to` is somebody.
  if (from && from.rank >= EXPLICIT) return [from, to && to.rank >= EXPLICIT ? to : (plain ?? to)];
  if (to && to.rank >= EXPLICIT) return [from ?? plain, to];
  if (to) return [from, to];
  return [from && kindOfName(nameOf(from) ?? "") ? from : undefined, plain];
}

/** `["pending", "running"]` or `"pending -> running"`. */
function splitPair(found: Found | undefined): [Found, Found] | undefined {
  const sides: unknown = typeof found?.value === "string" ? found.value.split(ARROW) : found?.value;
  if (!found || !Array.isArray(sides) || sides.length !== 2) return undefined;
  const side = (value: unknown): Found => ({ path: found.path, value, rank: 2 * EXPLICIT });
  return [side(sides[0]), side(sides[1])];
}

function nameOf(found: Found | undefined, longest = LONGEST_STATUS): string | undefined {
  const value = found?.value;
  const name = typeof value === "number" ? String(value) : typeof value === "string" ? value.trim() : "";
  return name === "" || name.length > longest ? undefined : name;
}
