import * as z from "zod";
import {
  KNOWLEDGE_FORMAT,
  KNOWLEDGE_PIECE,
  type KnowledgeSettings,
  type PredicateSettings,
} from "../../runtime/typescript/knowledge-settings.js";
import { writersOf } from "../access.js";
import { agentName, agentNames, choice, EVERY_AGENT, jsonSchema, nameIn, text } from "../definition-parts.js";
import type { Spec } from "../definition.js";
import { error, type Problem, quote, removeFix, setFix, warning } from "../problem.js";
import { impliedPiece, type Section } from "./section.js";

const settling = choice({
  "last-write": "The latest assertion wins, so no conflict stays open.",
  majority: "The value with the most votes wins. A tie is open until another vote, the arbiter or a person ends it.",
  arbiter: "It is open until the `arbiter` or a person settles it.",
  person: "It is open until a person settles it.",
});

const predicateDefinition = z.strictObject({
  description: z.string().optional().describe("What this predicate says of its subject."),
  values: choice({
    many: "A subject may have any number of values, so they never conflict.",
    one: "A subject has one value. Two different ones are a conflict.",
  })
    .default("many")
    .describe("How many values it holds for one subject."),
  settle: settling.optional().describe("How its conflicts are settled, if not as the section says."),
  arbiter: agentName.optional().describe("The agent that settles its conflicts, if not the section's."),
  voters: choice({
    agent: "Each role has one vote, however many processes play it.",
    invocation: "Each invocation has one vote, as when several instances of a role answer one question.",
  })
    .default("agent")
    .describe("Who has a vote, when it is settled by majority."),
  required: z.boolean().default(false).describe("A subject that lacks it is a gap."),
  requiredOf: z
    .strictObject({
      predicate: nameIn("knowledge", "predicates").describe("The predicate that marks those subjects, such as `type`."),
      object: z.unknown().optional().describe("The value that it must have, such as `company`. Without it, any."),
    })
    .optional()
    .describe("Requires it only of the subjects that have such a fact."),
  schema: jsonSchema("The JSON Schema that its objects must fit. Without it, any JSON value does.").optional(),
});

export const knowledgeDefinition = z.strictObject({
  file: text.default("coordination/knowledge.jsonl").describe("Its path inside the root."),
  writers: agentNames.default([EVERY_AGENT]).describe('The agents that may assert facts, or `["*"]` for all.'),
  readers: agentNames
    .default([EVERY_AGENT])
    .describe('The agents that may query it, or `["*"]` for all. Writers and arbiters can always read.'),
  settle: settling.default("person").describe("How a conflict is settled, unless its predicate says otherwise."),
  arbiter: agentName.optional().describe("The agent that settles conflicts by `arbiter`, and ties by `majority`."),
  predicates: z
    .record(z.string(), predicateDefinition.describe("A predicate."))
    .default({})
    .describe("What is known of each predicate. One that is not here holds many values of any kind."),
  onlyDeclared: z
    .boolean()
    .default(false)
    .describe("Refuse a predicate that is not in `predicates`, so that agents keep to one vocabulary."),
});

export type KnowledgeSection = z.output<typeof knowledgeDefinition>;

const string = { type: "string" };
const operation = (op: string, ...required: string[]) => ({ properties: { op: { const: op } }, required });

const OPERATION_SCHEMA = {
  type: "object",
  properties: {
    format: { const: KNOWLEDGE_FORMAT },
    op: { enum: ["assert", "retract", "settle"] },
    id: string,
    subject: string,
    predicate: string,
    source: string,
    confidence: { type: "number", minimum: 0, maximum: 1 },
    fact: string,
    conflict: string,
    reason: string,
    agent: string,
    run: string,
    invocation: string,
    time: string,
  },
  required: ["format", "op", "id", "subject", "predicate", "agent", "time"],
  anyOf: [operation("assert", "object"), operation("retract", "fact"), operation("settle", "conflict", "object")],
};

export const knowledgeSection: Section = {
  name: "knowledge",
  eventTypes: ["fact_asserted", "fact_retracted", "conflict_settled"],
  rules: [knowledgeProblems],

  pieces({ knowledge }) {
    if (!knowledge) return [];
    const { file, readers } = knowledge;
    const arbiters = predicatesOf(knowledge).flatMap(({ arbiter }) => arbiter ?? []);
    const everyone = knowledge.writers.includes(EVERY_AGENT);
    const writers = everyone ? [EVERY_AGENT] : [...new Set([...knowledge.writers, ...arbiters])];
    const piece = { file, concurrency: "append-only" as const, writers, readers, schema: OPERATION_SCHEMA };
    return [impliedPiece(KNOWLEDGE_PIECE, ["knowledge"], piece)];
  },

  manifest(spec): KnowledgeSettings | undefined {
    const { knowledge } = spec;
    if (!knowledge) return undefined;
    const { onlyDeclared } = knowledge;
    return { writers: writersOf(spec, knowledge), onlyDeclared, predicates: predicatesOf(knowledge) };
  },
};

function predicatesOf(knowledge: KnowledgeSection): PredicateSettings[] {
  return Object.entries(knowledge.predicates).map(([name, predicate]) => {
    const settle = predicate.values === "one" ? (predicate.settle ?? knowledge.settle) : undefined;
    const arbiter = (settle === "arbiter" || settle === "majority") && (predicate.arbiter ?? knowledge.arbiter);
    const requiredOf = predicate.requiredOf ?? (predicate.required ? {} : undefined);
    return {
      name,
      ...(settle && { settle }),
      ...(arbiter && { arbiter }),
      voters: settle === "majority" ? predicate.voters : "agent",
      ...(requiredOf && { requiredOf }),
      ...(predicate.schema !== undefined && { schema: predicate.schema }),
    };
  });
}

function* knowledgeProblems({ knowledge }: Spec): Iterable<Problem> {
  if (!knowledge) return;
  if (/\{(run|name)\}/.test(knowledge.file)) {
    const path = ["knowledge", "file"];
    yield error("invalid-field", path, "Knowledge is one file that all runs share, so its path has no placeholder.");
  }
  for (const [name, predicate] of Object.entries(knowledge.predicates)) {
    const at = (...steps: string[]) => ["knowledge", "predicates", name, ...steps];
    const settle = predicate.settle ?? knowledge.settle;
    const unused = (field: string, why: string) =>
      warning("ignored-field", at(field), `${quote(field)} has no effect: ${why}.`, removeFix(at(field)));

    if (predicate.values === "many") {
      for (const field of (["settle", "arbiter"] as const).filter((each) => predicate[each] !== undefined)) {
        const message = `${quote(name)} holds many values, so it has no conflicts to settle.`;
        yield error("invalid-field", at(field), message, setFix(at("values"), "one", "Make it hold one value"));
      }
    } else if (settle === "arbiter" && (predicate.arbiter ?? knowledge.arbiter) === undefined) {
      const message = `${quote(name)} is settled by an arbiter, and none is named. Set "arbiter" to an agent.`;
      yield error("invalid-field", at(), message, setFix(at("settle"), "person", "Let a person settle it"));
    } else if (predicate.arbiter !== undefined && settle !== "arbiter" && settle !== "majority") {
      yield unused("arbiter", `conflicts are settled by ${quote(settle)}`);
    }
    if (predicate.voters !== "agent" && (predicate.values === "many" || settle !== "majority")) {
      yield unused("voters", "there are votes only on a predicate with one value that is settled by majority");
    }
    const marker = predicate.requiredOf?.predicate;
    if (marker !== undefined && knowledge.onlyDeclared && !Object.hasOwn(knowledge.predicates, marker)) {
      const message = `No subject can have ${quote(marker)}: it is not declared, and "onlyDeclared" is set.`;
      yield error("invalid-field", at("requiredOf", "predicate"), message);
    }
  }
}
