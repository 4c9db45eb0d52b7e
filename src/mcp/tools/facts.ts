import * as z from "zod";
import { cutText } from "../../base/cut-text.js";
import { KNOWLEDGE_PIECE, type KnowledgeSettings } from "../../runtime/typescript/knowledge-settings.js";
import { clipped, pageInput, pageOf, pageOutput } from "../paging.js";
import type { ServedFleet } from "../served-fleet.js";
import { type CallContext, defineTool, oneOf, type Toolset } from "../tool.js";

const subject = z.string().describe("What the fact is about.");
const predicate = z.string().describe("What is said of it, such as price.");
const reason = z.string().optional().describe("Why, for the record.");
const scopeInput = { subject: subject.optional(), predicate: predicate.optional() };
const conflict = z.looseObject({ id: z.string(), subject: z.string(), predicate: z.string() });
const fact = z.looseObject({ id: z.string(), subject: z.string(), predicate: z.string(), status: z.string() });

export const factTools: Toolset = (fleet) => {
  if (!fleet.may("read", KNOWLEDGE_PIECE)) return [];
  const settings = fleet.manifest.sections!.knowledge as KnowledgeSettings;
  const { writers, predicates, onlyDeclared } = settings;
  const knowledge = async ({ sitting }: CallContext) => (await sitting.me()).knowledge!;
  const isArbiter = fleet.rights.isWriter(predicates.flatMap(({ arbiter }) => arbiter ?? []));
  const schemas = predicates.map(({ schema }) => schema ?? true);

  return [
    defineTool(fleet, {
      name: "facts_query",
      title: "Query facts",
      description:
        "The fleet's facts that match, oldest first, each with who asserted it and its source. Every part that you " +
        `give must match exactly. A fact that is disputed has a rival: see facts_conflicts.${predicatesText(fleet, settings)}`,
      effect: "reads",
      input: {
        ...scopeInput,
        object: z.unknown().optional().describe("The value."),
        agent: z.string().optional().describe("Who asserted it."),
        source: z.string().optional().describe("Where it was learnt."),
        run: z.string().optional().describe("The run in which it was asserted. Default: any."),
        minConfidence: z.number().min(0).max(1).optional(),
        includeInactive: z.boolean().optional().describe("Also those that were replaced, overruled or retracted."),
        ...pageInput,
      },
      output: { facts: z.array(fact), ...pageOutput },
      async run({ includeInactive, limit, cursor, object, ...parts }, context) {
        const pattern = { ...parts, object: object ?? undefined };
        return pageOf("facts", await (await knowledge(context)).query(pattern, { includeInactive }), { limit, cursor });
      },
    }),
    defineTool(fleet, {
      name: "facts_conflicts",
      title: "List conflicts",
      description: "The open conflicts, with their candidates and who settles each.",
      effect: "reads",
      input: { ...scopeInput, ...pageInput },
      output: { conflicts: z.array(conflict), ...pageOutput },
      run: async ({ limit, cursor, ...scope }, context) =>
        pageOf("conflicts", await (await knowledge(context)).conflicts(scope), { limit, cursor }),
    }),
    defineTool(fleet, {
      name: "facts_gaps",
      title: "List gaps",
      description: "The subjects that lack a predicate which the spec requires.",
      effect: "reads",
      input: { ...scopeInput, ...pageInput },
      output: { gaps: z.array(z.looseObject({ subject: z.string(), predicate: z.string() })), ...pageOutput },
      run: async ({ limit, cursor, ...scope }, context) =>
        pageOf("gaps", await (await knowledge(context)).gaps(scope), { limit, cursor }),
    }),
    fleet.rights.isWriter(writers) &&
      defineTool(fleet, {
        name: "facts_assert",
        title: "Assert a fact",
        description: `Adds a fact to the fleet's knowledge, which outlasts the run. Its status says whether it conflicts with another.${predicatesText(fleet, settings)}`,
        effect: "adds",
        input: {
          subject,
          predicate,
          object: z.unknown().describe("The value: any JSON that fits the predicate."),
          source: z.string().optional().describe("Where you learnt it, such as an address or a file."),
          confidence: z.number().min(0).max(1).optional().describe("From 0 to 1. Default 1."),
        },
        schemas: onlyDeclared
          ? {
              predicate: oneOf(predicates.map(({ name }) => name)),
              object: schemas.length > 0 ? { anyOf: schemas } : true,
            }
          : {},
        output: { fact },
        run: async (assertion, context) => ({ fact: clipped(await (await knowledge(context)).assert(assertion)) }),
      }),
    fleet.may("write", KNOWLEDGE_PIECE) &&
      defineTool(fleet, {
        name: "facts_retract",
        title: "Retract a fact",
        description: "Withdraws a fact that you asserted, or of whose predicate you are the arbiter.",
        effect: "changes",
        input: { id: z.string().describe("The fact's id."), reason },
        output: { retracted: z.boolean().describe("False if no such fact of yours is left.") },
        async run({ id, reason }, context) {
          return { retracted: (await (await knowledge(context)).retract({ id }, { reason })).length > 0 };
        },
      }),
    isArbiter &&
      defineTool(fleet, {
        name: "facts_settle",
        title: "Settle a conflict",
        description: "As its arbiter, chooses the value that stands in a conflict. It need not be a candidate.",
        effect: "changes",
        input: { id: z.string().describe("The conflict's id."), object: z.unknown().describe("The value."), reason },
        output: { stillOpen: conflict.nullable().describe("The conflict, if a candidate has come since.") },
        async run({ id, object, reason }, context) {
          const open = await (await knowledge(context)).settle(id, object, { reason });
          return { stillOpen: open && clipped(open) };
        },
      }),
  ];
};

function predicatesText({ spec }: ServedFleet, { predicates }: KnowledgeSettings): string {
  const lines = predicates.map(({ name, schema }) => {
    const about = [spec.knowledge?.predicates[name]?.description, schema !== undefined && JSON.stringify(schema)];
    return `\n- ${cutText([name, about.filter(Boolean).join(" ")].filter(Boolean).join(": "), 300)}`;
  });
  return lines.length > 0 ? ` The spec's predicates:${lines.join("")}` : "";
}
