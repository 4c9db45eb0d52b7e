import { isRecord, type JsonPath } from "../../base/json-tree.js";
import { likelyName } from "../../base/likely-name.js";
import { type Guarded, mayRead, writersOf } from "../access.js";
import { EVERY_AGENT, type Spec } from "../definition.js";
import { error, type Problem, quote, type RuleContext, warning } from "../problem.js";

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
        yield { ...error("unknown-agent", [...path, list, index], message), likely };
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
    );
  }
}

export function* unusedAgent(spec: Spec, { incomplete }: RuleContext): Iterable<Problem> {
  if (incomplete(["state"]) || incomplete(["memory"])) return;
  const all = guardedOf(spec);
  for (const agent of Object.keys(spec.agents)) {
    if (all.some(({ guarded }) => mayRead(guarded, agent))) continue;
    yield warning(
      "unused-agent",
      ["agents", agent],
      `${quote(agent)} may neither read nor write anything, so it would work blind. Give it a piece, or remove it.`,
    );
  }
}
