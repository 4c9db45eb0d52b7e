import * as z from "zod";
import { cutText } from "../../base/cut-text.js";
import { visibleSummary } from "../../fleet/rights/visible-summary.js";
import { pageInput, pageOf, pageOutput } from "../paging.js";
import { defineTool, type Toolset } from "../tool.js";

const MAX_TEXT_LENGTH = 12_000;

export const summaryTools: Toolset = (fleet) => [
  defineTool(fleet, {
    name: "fleet_summary",
    title: "Summarize the run",
    description:
      "The present run in brief: how each agent fared, and each piece's status, version and writer. It holds no " +
      "values. Call it first.",
    effect: "reads",
    input: pageInput,
    output: {
      fleet: z.string(),
      run: z.string(),
      agent: z.string().optional().describe("Whom this server acts as."),
      text: z.string().describe("The agents, the state and the coordination, a line each."),
      pieces: z.array(z.looseObject({ piece: z.string(), status: z.string() })),
      ...pageOutput,
    },
    async run(request, { sitting }) {
      const { text, pieces } = await visibleSummary(fleet.root, sitting.run, fleet.rights);
      const about = { fleet: fleet.spec.name, run: sitting.run, agent: fleet.agent };
      return { ...about, text: cutText(text, MAX_TEXT_LENGTH), ...pageOf("pieces", pieces, request) };
    },
  }),
];
