import { randomUUID } from "node:crypto";
import { OwnershipError, UsageError } from "./errors.js";
import { OPERATOR_AGENT } from "./event.js";
import type { HandoffRequest, Packet } from "./handoffs-api.js";
import { chainOf } from "./handoffs-chain.js";
import { HandoffRefusedError } from "./handoffs-errors.js";
import { Fitting } from "./handoffs-fitting.js";
import { memoriesFor } from "./handoffs-memories.js";
import { idOf, type Post } from "./handoffs-post.js";
import { StateForReceiver } from "./handoffs-state.js";
import { cloneJson, jsonText } from "./json-value.js";
import type { Knowledge } from "./knowledge-api.js";
import { KNOWLEDGE_PIECE, type KnowledgeSettings, slotText } from "./knowledge-settings.js";
import { MAX_JSON_BYTES, MAX_LINE_BYTES } from "./limits.js";
import { compileSchema, requireValid } from "./schema-validator.js";

const MAX_NAMED_CONFLICTS = 3;
const texts = { type: "array", items: { type: "string", minLength: 1 }, maxItems: 1000 };
const validateRequest = compileSchema({
  type: "object",
  properties: {
    to: { type: "string" },
    directive: { type: "string", minLength: 1 },
    summary: { type: ["string", "object"], properties: { text: { type: "string" }, blockers: texts } },
    blockers: texts,
    paths: texts,
    include: texts,
    task: { type: "string", minLength: 1, maxLength: 200 },
    tokenBudget: { type: "integer", minimum: 1 },
    recall: { type: "boolean" },
  },
  required: ["to", "directive"],
  additionalProperties: false,
});

/** `received` is the last packet of each task that the sender's invocation has taken. */
export async function send(post: Post, received: Map<string | null, Packet>, request: HandoffRequest): Promise<Packet> {
  const { agent: from, context, fleet, settings } = post;
  context.invocation.requireOpen();
  const { countTokens, summarize, follows, ...plain } = { ...request };
  requireValid("a handoff", plain, validateRequest, MAX_JSON_BYTES);
  if ([countTokens, summarize].some((each) => each !== undefined && typeof each !== "function")) {
    throw new UsageError("countTokens and summarize must be functions.");
  }
  const { to, directive, paths = [], include = [], ...rest } = cloneJson(plain);
  const told = summaryParts(rest);
  const { tokenBudget = settings.tokenBudget, recall = true } = rest;

  requireRoute(post, to);
  const latest = rest.task === undefined ? [...received.values()].at(-1) : received.get(rest.task);
  const followed = follows === undefined ? latest : follows === null ? undefined : packetSentTo(post, idOf(follows));
  const task = rest.task ?? followed?.task ?? null;
  const chain = chainOf(from, to, followed, settings.maxRounds);
  await requireNoConflict(post);

  const visible = new StateForReceiver(context, to, settings.private);
  visible.requireNoHiddenFile(paths, fleet.root);
  const state = await visible.references(include);
  const whole = { from, to, task, directive, ...told, state, paths: [...paths], memories: [] };
  const fitting = new Fitting(whole, tokenBudget, { countTokens, summarize });
  await fitting.fit();
  const question = {
    receiver: to,
    directive,
    maxTokens: fitting.room,
    mayQuote: (piece: string) => visible.mayQuote(piece),
  };
  const { memories = [], notes = [] } = recall && fitting.room > 0 ? await memoriesFor(fleet, context, question) : {};
  await fitting.fill(memories);
  // A summariser or a recall takes long enough for a conflict to open.
  if (summarize || countTokens || memories.length > 0) await requireNoConflict(post);

  const { text, tokens, ...contents } = fitting.fitted;
  const head = { id: randomUUID(), run: context.run, time: new Date().toISOString() };
  const packet = cloneJson({ ...head, ...contents, notes, chain, tokens, tokenBudget, text });
  requireValid("a handoff", packet, () => [], MAX_LINE_BYTES);
  post.append(to, { op: "send", id: packet.id, packet });
  post.log("handoff", packet, { follows: chain.follows ?? undefined, tokens }, true);
  return packet;
}

export function receiversOf({ agent, settings }: Post): string[] {
  const routes = settings.routes.filter(({ from }) => from === agent || agent === OPERATOR_AGENT);
  return [...new Set(routes.flatMap(({ to }) => to))];
}

function requireRoute(post: Post, to: string): void {
  const allowed = receiversOf(post);
  if (allowed.includes(to)) return;
  throw new HandoffRefusedError(
    "route",
    `${post.agent} may not hand off to ${JSON.stringify(to)}. The spec's handoffs.routes allow: ${allowed.join(", ") || "nobody"}.`,
  );
}

function packetSentTo(post: Post, id: string): Packet {
  const packetIn = (extent: "whole" | "unended") => post.inboxOf(post.agent, extent).all.get(id)?.packet;
  const packet = packetIn("unended") ?? packetIn("whole");
  if (packet) return packet;
  throw new OwnershipError(`${post.agent} cannot follow handoff ${id}, which was not sent to it.`);
}

async function requireNoConflict({ agent, context, fleet }: Post): Promise<void> {
  const mayHaveFacts = fleet.manifest.sections?.knowledge && fleet.type(KNOWLEDGE_PIECE).spec.writers.includes(agent);
  const { predicates = [] } = (fleet.manifest.sections?.knowledge ?? {}) as Partial<KnowledgeSettings>;
  if (!mayHaveFacts || predicates.every(({ settle = "last-write" }) => settle === "last-write")) return;
  const conflicts = (await context.peer<{ knowledge: Knowledge }>("knowledge")?.knowledge.conflicts()) ?? [];
  const own = conflicts.filter(({ candidates }) =>
    candidates.some(({ facts }) => facts.some((fact) => fact.agent === agent)),
  );
  if (own.length === 0) return;
  const named = own.slice(0, MAX_NAMED_CONFLICTS).map(({ subject, predicate }) => slotText(subject, predicate));
  const more = own.length > named.length ? `, and ${own.length - named.length} more` : "";
  throw new HandoffRefusedError(
    "conflict",
    `${agent} cannot hand off while facts that it asserted are in open conflict: ${named.join(", ")}${more}. ` +
      "Retract them, or wait until they are settled.",
  );
}

/** A summary as a packet holds it: one text, and its blockers apart, since the budget takes those first. */
function summaryParts({ summary = "", blockers = [] }: Pick<HandoffRequest, "summary" | "blockers">): {
  summary: string;
  blockers: string[];
} {
  const { text, blockers: own = [], ...others } = typeof summary === "string" ? { text: summary } : summary;
  const lines = Object.entries(others).map(
    ([name, part]) => `${name}: ${typeof part === "string" ? part : jsonText(part)}`,
  );
  return { summary: (text ? [text, ...lines] : lines).join("\n"), blockers: [...own, ...blockers] };
}
