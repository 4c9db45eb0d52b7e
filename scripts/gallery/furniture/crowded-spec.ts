import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const ROLES = ["planner", "scout", "analyst", "fact_checker", "writer", "editor", "translator", "publisher"];
const TOPICS = ["findings", "outline", "draft", "citations", "reviews", "budget", "glossary", "schedule"];

export const LONG_AGENT = "regulatory_compliance_and_export_control_reviewer";
export const AGENTS = [...ROLES, LONG_AGENT, ...Array.from({ length: 15 }, (_, index) => `crawler_${index + 1}`)];

/** The item whose turn it is, starting again at the end of the list. */
export function inTurn<Item>(items: readonly Item[], turn: number): Item {
  return items[turn % items.length]!;
}

export function writeSpec(file: string, spec: object): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ specVersion: 1, ...spec }, null, 2));
}

const FINDING = {
  type: "object",
  required: ["claim", "verdict"],
  properties: {
    claim: { type: "string", description: "What the source says, in one sentence." },
    verdict: { enum: ["confirmed", "doubtful", "contradicted_by_a_more_recent_primary_source"] },
    confidence_of_the_second_independent_reviewer: { type: "number", minimum: 0, maximum: 1 },
    sources: { type: "array", items: { $ref: "#/$defs/Source" } },
    extra: { anyOf: [{ type: "string" }, { type: "null" }] },
  },
};

function pieceOf(index: number): [string, object] {
  const name = `${inTurn(TOPICS, index)}${index < TOPICS.length ? "" : `_${Math.floor(index / TOPICS.length)}`}`;
  const isShared = index % 5 === 1;
  const piece = {
    description: index % 2 === 0 ? `The ${inTurn(TOPICS, index)}, as far as the last agent got with them.` : undefined,
    ...(isShared ? { file: "state.json", key: name } : { file: `results/${name}.json` }),
    writers: isShared ? [inTurn(AGENTS, index), inTurn(AGENTS, index + 3)] : [inTurn(AGENTS, index)],
    readers: index % 4 === 0 ? undefined : [inTurn(AGENTS, index + 1), inTurn(AGENTS, index + 6)],
    concurrency: isShared ? "locked" : "single-writer",
    schema: { type: "object", properties: { findings: { type: "array", items: FINDING } } },
  };
  return [name, piece];
}

/** A valid spec with dozens of agents and pieces, some long names, and every section. */
export const CROWDED_SPEC = {
  name: "market-research",
  agents: Object.fromEntries(AGENTS.map((name) => [name, { description: `Does the work of the ${name}.` }])),
  state: {
    ...Object.fromEntries(Array.from({ length: 30 }, (_, index) => pieceOf(index))),
    quarterly_competitive_landscape_summary_for_the_board: {
      file: "results/reports/{run}/quarterly-competitive-landscape-summary-for-the-board.md",
      format: "text",
      writers: [LONG_AGENT],
      readers: [LONG_AGENT],
      concurrency: "single-writer",
    },
    brief: { file: "brief.json", concurrency: "read-only", initial: { topic: "Batteries" } },
  },
  events: {
    fields: { model: { type: "string" } },
    types: { tool_called: { version: 1, schema: { type: "object", properties: { tool: { type: "string" } } } } },
  },
  memory: { lessons: { writers: ["*"], halfLifeDays: 30 }, glossary_of_terms: { writers: ["*"] } },
  tasks: {},
  knowledge: {
    settle: "person",
    predicates: { founded: { values: "one" }, chief_executive: { values: "one", required: true }, supplies: {} },
  },
  phases: {},
  handoffs: {
    routes: [
      { from: ["planner"], to: ["scout", "analyst", LONG_AGENT] },
      { from: ["scout", "analyst"], to: ["writer"] },
    ],
  },
  $defs: { Source: { type: "object", properties: { url: { type: "string" } } } },
  generate: [{ language: "typescript", out: "generated/fleet" }],
};
