import type { JsonPath } from "../../base/json-tree.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { likelyName } from "../../base/likely-name.js";
import { type Guarded, writersOf } from "../access.js";
import { EVERY_AGENT, type Spec } from "../definition.js";
import { impliedPieces } from "../pieces.js";
import { agentMentionsIn } from "../places.js";
import {
  error,
  type Fix,
  pathText,
  type Problem,
  quote,
  removeFix,
  renameFix,
  type RuleContext,
  setFix,
  warning,
} from "../problem.js";
import { sections } from "../sections/sections.js";
import { nameFault } from "./names.js";

/** A fix for each agent is offered only while the list is short enough to read. */
const MAX_AGENT_FIXES = 8;

function guardedOf(spec: Spec): { name: string; path: JsonPath; guarded: Guarded }[] {
  return (["state", "memory"] as const).flatMap((section) =>
    Object.entries<Guarded>(spec[section]).map(([name, guarded]) => ({ name, path: [section, name], guarded })),
  );
}

export function* unknownAgent(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  if (written.agents !== undefined && !isObject(written.agents)) return;
  const known = new Set(Object.keys(written.agents ?? {}));
  for (const { role, path, atKey, value: agent } of agentMentionsIn(spec)) {
    if (known.has(agent) || (agent === EVERY_AGENT && role === "agent-or-all")) continue;
    const likely = likelyName(agent, known);
    const hint = likely ? `Did you mean ${quote(likely)}?` : 'Add it to "agents", or remove it here.';
    const message =
      agent === EVERY_AGENT
        ? `${pathText(path)} takes one agent, and ${quote(agent)} stands for all. Name one.`
        : `There is no agent ${quote(agent)}, so the one that you meant would get OwnershipError. ${hint}`;
    const list = path.at(-2);
    const isGrant = list === "writers" || list === "readers";
    const problem = error(
      "unknown-agent",
      path,
      message,
      likely && (atKey ? renameFix(path, likely) : setFix(path, likely)),
      !nameFault(["agents"], agent) && setFix(["agents", agent], {}, `Add the agent ${quote(agent)}`),
      removeFix(path, `Remove ${quote(agent)}${isGrant ? ` from the ${list}` : ""}`),
    );
    yield atKey ? { ...problem, atKey } : problem;
  }
}

export function* multiWriterUnlocked(spec: Spec): Iterable<Problem> {
  for (const [name, piece] of Object.entries(spec.state)) {
    if (piece.concurrency !== "single-writer") continue;
    const writers = piece.writers.includes(EVERY_AGENT) ? writersOf(spec, piece) : [...new Set(piece.writers)];
    if (writers.length < 2) continue;
    yield error(
      "multi-writer-unlocked",
      ["state", name, "concurrency"],
      `${quote(name)} is single-writer but has ${writers.length} writers, so one would overwrite another's change. Make it "locked" or "versioned", or keep one writer.`,
      setFix(["state", name, "concurrency"], "locked", 'Make it "locked"'),
      setFix(["state", name, "concurrency"], "versioned", 'Make it "versioned"'),
    );
  }
}

export function* noWriter(spec: Spec, { incomplete }: RuleContext): Iterable<Problem> {
  for (const { name, path, guarded } of guardedOf(spec)) {
    const readOnly = "concurrency" in guarded && guarded.concurrency === "read-only";
    if (readOnly || guarded.writers.length > 0 || incomplete([...path, "writers"])) continue;
    const fix = path[0] === "state" ? 'Name its writers, or make it "read-only".' : "Name its writers.";
    yield warning(
      "no-writer",
      [...path, "writers"],
      `No agent may write ${quote(name)}, so it would never change. ${fix}`,
      ...grantFixes(spec, [...path, "writers"], "write"),
      "concurrency" in guarded &&
        guarded.concurrency !== "append-only" && {
          title: 'Make it "read-only"',
          edits: [
            { op: "set", path: [...path, "concurrency"], value: "read-only" },
            { op: "remove", path: [...path, "lifetime"] },
          ],
        },
    );
  }
}

export function* noReader(spec: Spec): Iterable<Problem> {
  for (const { name, path, guarded } of guardedOf(spec)) {
    if (guarded.readers.length > 0) continue;
    yield warning(
      "no-reader",
      [...path, "readers"],
      `${quote(name)} has no readers, so nothing in it would reach another agent. Name them; to keep it private, name its writer.`,
      removeFix([...path, "readers"], "Let every agent read it"),
      guarded.writers.length > 0 && setFix([...path, "readers"], guarded.writers, "Keep it private to its writers"),
    );
  }
}

export function* unusedAgent(spec: Spec, { incomplete }: RuleContext): Iterable<Problem> {
  if (incomplete(["state"]) || sections.some(({ name }) => incomplete([name]))) return;
  const granted = new Set([
    ...agentMentionsIn(spec).map(({ value }) => value),
    ...impliedPieces(spec).flatMap(({ piece }) => [...piece.writers, ...piece.readers]),
  ]);
  if (granted.has(EVERY_AGENT)) return;
  for (const agent of Object.keys(spec.agents)) {
    if (granted.has(agent)) continue;
    yield warning(
      "unused-agent",
      ["agents", agent],
      `${quote(agent)} may neither read nor write anything, so it would work blind. Give it a piece, or remove it.`,
      removeFix(["agents", agent], `Remove the agent ${quote(agent)}`),
    );
  }
}

function grantFixes(spec: Spec, list: JsonPath, verb: string): Fix[] {
  const agents = Object.keys(spec.agents);
  if (agents.length > MAX_AGENT_FIXES) return [];
  return agents.map((agent) => setFix(list, [agent], `Let ${quote(agent)} ${verb} it`));
}
