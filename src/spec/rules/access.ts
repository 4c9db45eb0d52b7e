import { isRecord, type JsonPath } from "../../base/json-tree.js";
import { likelyName } from "../../base/likely-name.js";
import { type Guarded, writersOf } from "../access.js";
import { EVERY_AGENT, type Spec } from "../definition.js";
import { error, type Fix, type Problem, quote, removeFix, type RuleContext, setFix, warning } from "../problem.js";
import { nameFault } from "./names.js";

/** A fix for each agent is offered only while the list is short enough to read. */
const MAX_AGENT_FIXES = 8;

function guardedOf(spec: Spec): { name: string; path: JsonPath; guarded: Guarded }[] {
  return (["state", "memory"] as const).flatMap((section) =>
    Object.entries<Guarded>(spec[section]).map(([name, guarded]) => ({ name, path: [section, name], guarded })),
  );
}

export function* unknownAgent(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  if (written.agents !== undefined && !isRecord(written.agents)) return;
  const known = new Set(Object.keys(written.agents ?? {}));
  for (const { path, guarded } of guardedOf(spec)) {
    for (const list of ["writers", "readers"] as const) {
      for (const [index, agent] of guarded[list].entries()) {
        if (agent === EVERY_AGENT || known.has(agent)) continue;
        const likely = likelyName(agent, known);
        const hint = likely ? `Did you mean ${quote(likely)}?` : 'Add it to "agents", or remove it here.';
        const message = `There is no agent ${quote(agent)}, so the one that you meant would get OwnershipError. ${hint}`;
        const grant = [...path, list, index];
        yield error(
          "unknown-agent",
          grant,
          message,
          likely && setFix(grant, likely),
          !nameFault(["agents"], agent) && setFix(["agents", agent], {}, `Add the agent ${quote(agent)}`),
          removeFix(grant, `Remove ${quote(agent)} from the ${list}`),
        );
      }
    }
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
  if (incomplete(["state"]) || incomplete(["memory"])) return;
  const granted = new Set(guardedOf(spec).flatMap(({ guarded }) => [...guarded.writers, ...guarded.readers]));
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
