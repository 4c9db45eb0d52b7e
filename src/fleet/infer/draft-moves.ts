// Statuses and phases of a fleet's own, from the moves in its log. With the defaults in their place, the accessors would
// refuse what is stored.
import { PHASE_CHANGED } from "../../runtime/typescript/phases-settings.js";
import { type StatusKind, TASK_ADDED, TASK_MOVED } from "../../runtime/typescript/tasks-settings.js";
import { EVERY_AGENT } from "../../spec/definition.js";
import { nameFault } from "../../spec/rules/names.js";
import { DEFAULT_PHASES } from "../../spec/sections/phases.js";
import { DEFAULT_STATUSES } from "../../spec/sections/tasks.js";
import { kindOfName } from "../coordination/foreign-statuses.js";
import type { LogFacts, Move } from "./log-facts.js";

const KINDS: StatusKind[] = ["ready", "active", "review", "done", "failed"];
const NEEDED_KINDS: StatusKind[] = ["ready", "active", "done"];
/** Without these a task could get stuck, so they are drafted whether or not the log has one. */
const NEEDED_MOVES: [from: StatusKind, to: StatusKind][] = [
  ["ready", "active"],
  ["active", "done"],
  ["active", "ready"],
  ["review", "done"],
];

/** Undefined if the log shows only the default statuses. */
export function draftStatuses(facts: LogFacts): { statuses: object } | undefined {
  const moves = movesOf(facts, TASK_ADDED, TASK_MOVED);
  const seen = namesIn(moves);
  if (seen.every((name) => Object.hasOwn(DEFAULT_STATUSES, name))) return undefined;

  const statuses = seen.map((name) => ({ name, kind: kindOf(name, moves), next: nextOf(name, moves) }));
  const ofKind = (kind: StatusKind): typeof statuses => statuses.filter((status) => status.kind === kind);
  for (const kind of NEEDED_KINDS) {
    if (ofKind(kind).length === 0) statuses.push({ name: nameFor(kind, seen), kind, next: [] });
  }
  for (const [from, to] of NEEDED_MOVES) {
    const targets = ofKind(to).map(({ name }) => name);
    for (const { next } of ofKind(from)) if (!next.some((name) => targets.includes(name))) next.push(targets[0]!);
  }
  statuses.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  return { statuses: Object.fromEntries(statuses.map(({ name, ...status }) => [name, status])) };
}

/** Undefined if the log shows only the default phases. The first that was left is the initial one. */
export function draftPhases(facts: LogFacts): { states: object } | undefined {
  const moves = movesOf(facts, PHASE_CHANGED);
  const seen = namesIn(moves);
  if (seen.every((name) => Object.hasOwn(DEFAULT_PHASES, name))) return undefined;
  const phaseOf = (name: string): object => ({
    next: Object.fromEntries(nextOf(name, moves).map((to) => [to, [EVERY_AGENT]])),
  });
  return { states: Object.fromEntries(seen.map((name) => [name, phaseOf(name)])) };
}

function movesOf({ moves }: LogFacts, ...types: string[]): Move[] {
  const isName = (name: string): boolean => !/^\d+$/.test(name) && !nameFault([], name);
  return types.flatMap((wanted) =>
    [...moves.values()].filter(({ type, from, to }) => type === wanted && isName(to) && isName(from ?? to)),
  );
}

function namesIn(moves: readonly Move[]): string[] {
  return [...new Set(moves.flatMap(({ from, to }) => [from ?? to, to]))];
}

function nextOf(name: string, moves: readonly Move[]): string[] {
  return [...new Set(moves.filter(({ from, to }) => from === name && to !== name).map(({ to }) => to))];
}

/** What the accessors did there says the most. A task that was only ever set there waits, as for a review. */
function kindOf(name: string, moves: readonly Move[]): StatusKind {
  const came = moves.filter(({ to }) => to === name);
  const claims = moves.filter(({ reason }) => reason === "claimed");
  if (claims.some(({ from, to }) => from === name && to === name)) return "review";
  if (came.some(({ type, reason }) => type === TASK_ADDED || reason === "retried")) return "ready";
  if (claims.some(({ from }) => from === name)) return "ready";
  if (claims.some(({ to }) => to === name)) return "active";
  if (came.some(({ reason }) => reason === "completed")) return "done";
  if (came.some(({ reason }) => reason === "failed")) return "failed";
  return KINDS.find((kind) => kind === kindOfName(name)) ?? "review";
}

/** For a status that the board needs and no task has reached. */
function nameFor(kind: StatusKind, taken: readonly string[]): string {
  const usual = Object.keys(DEFAULT_STATUSES).find((name) => DEFAULT_STATUSES[name]?.kind === kind)!;
  return taken.includes(usual) ? `${usual}_${kind}` : usual;
}
