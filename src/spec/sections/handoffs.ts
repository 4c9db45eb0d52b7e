import * as z from "zod";
import { HANDOFFS_FORMAT, HANDOFFS_PIECE, type HandoffsSettings } from "../../runtime/typescript/handoffs-settings.js";
import { writersOf } from "../access.js";
import { agentNames, choice, EVERY_AGENT, pieceName, text } from "../definition-parts.js";
import type { Spec } from "../definition.js";
import { error, type Problem, quote, type RuleContext, warning } from "../problem.js";
import { impliedPiece, type Section } from "./section.js";

const routeDefinition = z.strictObject({
  from: agentNames.default([EVERY_AGENT]).describe('The agents that may send, or `["*"]` for all.'),
  to: agentNames.default([EVERY_AGENT]).describe('The agents that they may send to, or `["*"]` for all.'),
});

export const handoffsDefinition = z.strictObject({
  routes: z
    .array(routeDefinition.describe("A way that work may go. It allows one direction."))
    .default([{ from: [EVERY_AGENT], to: [EVERY_AGENT] }])
    .describe("Who may hand off to whom. By default, anyone to anyone."),
  maxRounds: z
    .int()
    .min(0)
    .default(3)
    .describe("How often one piece of work may go round the same circle of agents. With 0 it may never come back."),
  maxDeliveries: z
    .int()
    .min(1)
    .default(3)
    .describe("How many receivers may die or fail with a handoff before it is given up."),
  tokenBudget: z
    .int()
    .min(1)
    .default(4000)
    .describe("The most tokens in a packet's text, unless a call gives another."),
  private: z.array(pieceName).default([]).describe("Pieces that never enter a packet, not even by name."),
  folder: text.default("coordination/handoffs").describe("The folder of the receivers' inboxes, inside the root."),
  lifetime: choice({
    run: "A handoff is received only in the run that sent it.",
    persistent: "A handoff waits for its receiver from run to run.",
  })
    .default("run")
    .describe("How long a handoff waits."),
});

const string = { type: "string" };
const operation = (ops: string[], ...required: string[]) => ({ properties: { op: { enum: ops } }, required });

const names = { type: "array", items: string };
const CIRCLE = {
  type: "object",
  properties: { agents: names, rounds: { type: "integer" } },
  required: ["agents", "rounds"],
};
const CHAIN = {
  type: "object",
  properties: { path: names, circles: { type: "array", items: CIRCLE } },
  required: ["follows", "path", "circles"],
};
const PACKET_FIELDS =
  "id run time from to task directive summary blockers state paths memories leftOut notes chain tokens tokenBudget text";

const OPERATION_SCHEMA = {
  type: "object",
  properties: {
    format: { const: HANDOFFS_FORMAT },
    op: { enum: ["send", "take", "complete", "release", "abandon"] },
    id: string,
    packet: {
      type: "object",
      properties: { id: string, from: string, to: string, time: string, directive: string, text: string, chain: CHAIN },
      required: PACKET_FIELDS.split(" "),
    },
    delivery: { type: "integer", minimum: 1 },
    invocation: string,
    reason: string,
    resume: string,
    time: string,
  },
  required: ["format", "op", "id", "invocation", "time"],
  anyOf: [operation(["send"], "packet"), operation(["take", "complete", "release", "abandon"], "delivery")],
};

export const handoffsSection: Section = {
  name: "handoffs",
  eventTypes: ["handoff", "handoff_received", "handoff_completed", "handoff_released", "handoff_abandoned"],
  rules: [handoffsProblems],

  pieces({ handoffs }) {
    if (!handoffs) return [];
    const { folder, lifetime, routes } = handoffs;
    const file = `${folder.replace(/\/+$/, "")}/${lifetime === "run" ? "{run}/" : ""}{name}.jsonl`;
    const ends = new Set(routes.flatMap(({ from, to }) => [...from, ...to]));
    const writers = ends.has(EVERY_AGENT) ? [EVERY_AGENT] : [...ends];
    const piece = { file, concurrency: "append-only" as const, lifetime, writers, readers: writers };
    return [impliedPiece(HANDOFFS_PIECE, ["handoffs"], { ...piece, schema: OPERATION_SCHEMA })];
  },

  manifest(spec): HandoffsSettings | undefined {
    if (!spec.handoffs) return undefined;
    const { maxRounds, maxDeliveries, tokenBudget } = spec.handoffs;
    const spelt = (names: string[]) => writersOf(spec, { writers: names, readers: [] });
    const written = spec.handoffs.routes.map(({ from, to }) => ({ from: spelt(from), to }));
    const routes = Object.keys(spec.agents)
      .map((from) => ({ from, to: spelt(written.flatMap((route) => (route.from.includes(from) ? route.to : []))) }))
      .filter(({ to }) => to.length > 0);
    return { routes, maxRounds, maxDeliveries, tokenBudget, private: spec.handoffs.private };
  },
};

function* handoffsProblems({ handoffs, state }: Spec, { incomplete }: RuleContext): Iterable<Problem> {
  if (!handoffs) return;
  if (/[{}]/.test(handoffs.folder)) {
    const message = 'The folder has no placeholder: "lifetime" says whether each run gets its own inside it.';
    yield error("invalid-field", ["handoffs", "folder"], message);
  }
  for (const [index, name] of handoffs.private.entries()) {
    if (Object.hasOwn(state, name) || incomplete(["state", name])) continue;
    const message = `There is no piece ${quote(name)}, so this keeps nothing private.`;
    yield error("invalid-field", ["handoffs", "private", index], message);
  }
  const leadsSomewhere = handoffs.routes.some(({ from, to }) => from.length > 0 && to.length > 0);
  if (!leadsSomewhere && !incomplete(["handoffs", "routes"])) {
    yield warning("no-writer", ["handoffs", "routes"], "No route has both ends, so every handoff is refused.");
  }
}
