import * as z from "zod";
import { PHASE_CHANGED, PHASE_PIECE, type PhasesSettings } from "../../runtime/typescript/phases-settings.js";
import { mayWrite, writersOf } from "../access.js";
import { agentNames, EVERY_AGENT, lifetime, nameIn } from "../definition-parts.js";
import type { Spec } from "../definition.js";
import { error, type Problem, quote, type RuleContext, setFix } from "../problem.js";
import { impliedPiece, type PlacedPiece, type Section } from "./section.js";
import { coordinationFolder, machineProblems } from "./state-machine.js";

const phaseName = nameIn("phases", "states");

const phaseDefinition = z.strictObject({
  description: z.string().optional().describe("What the fleet does in this phase."),
  next: z
    .record(
      phaseName,
      agentNames.describe('The agents that may make this move: `["*"]` for every writer, `[]` for a person alone.'),
    )
    .default({})
    .describe("The phases that may follow, each with who may move there. With none, this phase is final."),
});

function leadingTo(...names: string[]): z.output<typeof phaseDefinition> {
  return { next: Object.fromEntries(names.map((name) => [name, [EVERY_AGENT]])) };
}

export const DEFAULT_PHASES = {
  planning: leadingTo("executing", "failed"),
  executing: leadingTo("observing", "failed"),
  observing: leadingTo("reflecting", "failed"),
  reflecting: leadingTo("planning", "executing", "complete", "failed"),
  complete: leadingTo(),
  failed: leadingTo(),
};

export const phasesDefinition = z.strictObject({
  description: z.string().optional().describe("What the phases are for. It becomes a doc comment in generated code."),
  writers: agentNames
    .default([EVERY_AGENT])
    .describe('The agents that may change the phase, or `["*"]` for all. Each move can narrow this.'),
  readers: agentNames
    .default([EVERY_AGENT])
    .describe('The agents that may read the phase, or `["*"]` for all. A writer can always read.'),
  lifetime: lifetime.default("run").describe("Whether each run has a phase of its own, or all runs share one."),
  states: z
    .record(z.string(), phaseDefinition.describe("A phase."))
    .default(DEFAULT_PHASES)
    .describe("The phases, and the moves between them. Yours replace all of the defaults."),
  initial: phaseName.optional().describe("The phase before the first move. The default is the first of `states`."),
});

export type Phases = z.output<typeof phasesDefinition>;

export const phasesSection: Section = {
  name: "phases",
  pieces,
  rules: [invalidPhases],
  eventTypes: [PHASE_CHANGED],
  manifest: phasesSettings,
};

export function phasesSettings(spec: Spec): PhasesSettings | undefined {
  const { phases } = spec;
  if (!phases) return undefined;
  const moves = Object.entries(phases.states).flatMap(([from, { next }]) =>
    Object.entries(next).map(([to, writers]) => ({
      from,
      to,
      by: writersOf(spec, phases).filter((agent) => mayWrite({ writers, readers: [] }, agent)),
    })),
  );
  return { states: Object.keys(phases.states), initial: initialPhase(phases), moves };
}

function initialPhase({ initial, states }: Phases): string {
  return initial ?? Object.keys(states)[0] ?? "";
}

function pieces({ phases }: Spec): PlacedPiece[] {
  if (!phases) return [];
  const textOrNull = { type: ["string", "null"] };
  const phase = { enum: Object.keys(phases.states) };
  return [
    impliedPiece(PHASE_PIECE, ["phases"], {
      description: "The current phase.",
      file: `${coordinationFolder(phases.lifetime)}/phase.json`,
      concurrency: "locked",
      writers: phases.writers,
      readers: phases.readers,
      lifetime: phases.lifetime,
      schema: {
        type: "object",
        required: ["phase"],
        properties: { format: { type: "integer" }, phase, since: textOrNull, agent: textOrNull, note: textOrNull },
      },
      initial: { phase: initialPhase(phases) },
    }),
  ];
}

function* invalidPhases({ phases, agents }: Spec, { incomplete }: RuleContext): Iterable<Problem> {
  if (!phases || incomplete(["phases", "states"])) return;
  const entries = Object.entries(phases.states);
  if (entries.length === 0) {
    yield error(
      "invalid-field",
      ["phases", "states"],
      'There is no phase. Add one, or remove "states" for the defaults.',
    );
    return;
  }
  const placeOf = (from: string, to: string) => ["phases", "states", from, "next", to];
  yield* machineProblems({
    noun: "phase",
    section: ["phases"],
    field: "states",
    initial: initialPhase(phases),
    moves: new Map(
      entries.map(([from, { next }]) => [from, Object.keys(next).map((to) => ({ to, path: placeOf(from, to) }))]),
    ),
  });
  for (const [from, { next }] of entries) {
    for (const [to, by] of Object.entries(next)) {
      for (const [at, agent] of by.entries()) {
        if (!Object.hasOwn(agents, agent) || mayWrite(phases, agent)) continue;
        const message = `${quote(agent)} cannot make this move, because it is not among the "writers" of the phases.`;
        const fix = setFix(["phases", "writers"], [...phases.writers, agent], `Add ${quote(agent)} to the writers`);
        yield error("invalid-field", [...placeOf(from, to), at], message, fix);
      }
    }
  }
}
