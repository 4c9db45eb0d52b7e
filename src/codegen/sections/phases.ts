import * as errors from "../../runtime/typescript/phases-errors.js";
import { mayRead } from "../../spec/access.js";
import type { Spec, Target } from "../../spec/definition.js";
import { phasesSettings } from "../../spec/sections/phases.js";
import { literal as pythonLiteral } from "../python/source-text.js";
import { literal } from "../typescript/source-text.js";
import type { Member, SectionCode } from "./section-code.js";

export const phasesCode: SectionCode = {
  name: "phases",
  errors,
  schemas: ({ phases }) => ({ PhaseName: { enum: Object.keys(phases?.states ?? {}) } }),
  typescript: (code, agent) =>
    member(code.spec, agent, (targets) => {
      const name = code.type("PhaseName");
      if (targets.length === 0) return `${code.runtime("phases-api", "ReadablePhase")}<${name}>`;
      return `${code.runtime("phases-api", "Phase")}<${name}, ${targets.map((to) => literal(to)).join(" | ")}>`;
    }),
  python: (code, agent) =>
    member(code.spec, agent, (targets) => {
      const name = code.type("PhaseName");
      if (targets.length === 0) return `${code.runtime("phases", `${code.flavour}ReadablePhase`)}[${name}]`;
      const target = `${code.typing("Literal")}[${targets.map(pythonLiteral).join(", ")}]`;
      return `${code.runtime("phases", `${code.flavour}Phase`)}[${name}, ${target}]`;
    }),
  preview,
};

/** `targets` are the phases that the agent may move to from somewhere. */
function member(spec: Spec, agent: string, typeFor: (targets: string[]) => string): Member[] {
  const { phases } = spec;
  if (!phases || !mayRead(phases, agent)) return [];
  const targets = new Set(movesOf(spec, agent).map(({ to }) => to));
  return [{ name: "phase", about: phases.description ?? "The phase of the run.", type: typeFor([...targets]) }];
}

function movesOf(spec: Spec, agent: string): { from: string; to: string }[] {
  return phasesSettings(spec)?.moves.filter(({ by }) => by.includes(agent)) ?? [];
}

function preview(spec: Spec, agent: string, language: Target["language"]): string[] {
  if (!spec.phases || !mayRead(spec.phases, agent)) return [];
  const moves = movesOf(spec, agent).slice(0, 1);
  if (language === "python") {
    const move = moves.flatMap(({ from, to }) => [
      `if phase == ${pythonLiteral(from)}:`,
      `    me.phase.to(${pythonLiteral(to)})`,
    ]);
    return ["# The phase", "phase = me.phase.read()", ...move];
  }
  const move = moves.map(({ from, to }) => `if (phase === ${literal(from)}) await me.phase.to(${literal(to)});`);
  return ["// The phase", "const phase = await me.phase.read();", ...move];
}
