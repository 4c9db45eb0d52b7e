import * as z from "zod";
import { PHASE_PIECE, type PhasesSettings } from "../../runtime/typescript/phases-settings.js";
import { defineTool, oneOf, type Toolset } from "../tool.js";

export const phaseTools: Toolset = (fleet) => {
  if (!fleet.may("read", PHASE_PIECE)) return [];
  const { states, moves } = fleet.manifest.sections!.phases as PhasesSettings;
  const own = moves.filter(({ by }) => fleet.rights.isWriter(by));
  return [
    defineTool(fleet, {
      name: "phase_read",
      title: "Read the phase",
      description: `The phase that the run is in, and those that you may move it to. The phases: ${states.join(", ")}.`,
      effect: "reads",
      input: {},
      output: { phase: z.string(), description: z.string().optional(), moves: z.array(z.string()) },
      async run(_args, { sitting }) {
        const phase = await (await sitting.me()).phase!.read();
        const description = fleet.spec.phases?.states[phase]?.description;
        return { phase, description, moves: own.filter(({ from }) => from === phase).map(({ to }) => to) };
      },
    }),
    own.length > 0 &&
      defineTool(fleet, {
        name: "phase_move",
        title: "Move to another phase",
        description: `Moves the whole run on. Your moves: ${own.map(({ from, to }) => `${from} → ${to}`).join(", ")}.`,
        effect: "changes",
        input: {
          to: z.string(),
          from: z.string().optional().describe("Refuse unless the run is still in this phase."),
          note: z.string().optional().describe("Why, for the log."),
        },
        schemas: { to: oneOf([...new Set(own.map(({ to }) => to))]) },
        output: { phase: z.string() },
        async run({ to, ...options }, { sitting }) {
          await (await sitting.me()).phase!.to(to, options);
          return { phase: to };
        },
      }),
  ];
};
