import { setTimeout as sleep } from "node:timers/promises";
import type { AgentSummary, PieceSummary, RunSummary } from "./api.js";
import { EXTERNAL_AGENT } from "./event.js";
import { getOwn } from "./json-value.js";
import { isLeftOver } from "./run-reset.js";
import { type PieceFile, piecesIn, type RunView } from "./run-view.js";
import { summaryText } from "./summary-text.js";
import { letOthersRun } from "./turns.js";

/** The most of the log that a summary reads. */
const MAX_BYTES = 32 * 1024 * 1024;
/** A live writer's head follows its content within about this long. */
const HEAD_RETRIES_MS = [1, 2, 8];

interface Outcome {
  id: string;
  agent: string;
  status: "running" | "completed" | "failed" | "stopped";
  error: string | null;
}

export async function summaryOf(view: RunView): Promise<Omit<RunSummary, "sections">> {
  const { outcomes, truncated } = await outcomesIn(view);
  const agents = view.agents.map((agent) => agentSummary(agent, outcomes, truncated));
  const pieces: PieceSummary[] = [];
  for (const each of piecesIn(view)) {
    const piece = await pieceSummary(view, each);
    if (each.name === undefined || piece.status !== "empty") pieces.push(piece);
  }
  const facts = { runId: view.run, agents, pieces, truncated };
  return { ...facts, text: summaryText(facts) };
}

/** The run's invocations: those that are running, and then the others by their last event, newest first. */
async function outcomesIn({ store, journal, run }: RunView): Promise<{ outcomes: Outcome[]; truncated: boolean }> {
  // An end is logged before the heartbeat is withdrawn, so in this order none falls between the two looks.
  const askedAt = new Date().toISOString();
  const living = [...journal.living()].filter(([, record]) => record.run === run);
  const livingIds = new Set(living.map(([id]) => id));
  const runBegan = store.currentRun() === run ? journal.currentRunBegan() : undefined;
  const byId = new Map<string, Outcome>();
  let bytes = 0;
  let truncated = false;

  for await (const chunk of journal.backwards(["started", "completed", "failed"], run)) {
    if (!chunk.mentionsRun && runBegan && chunk.began && chunk.began < runBegan) break;
    truncated = bytes >= MAX_BYTES;
    if (truncated) break;
    bytes += chunk.bytes;
    for (const { invocation_id: id, agent_id: agent, event_type: type, payload, ...event } of chunk.events) {
      if (event.run_id !== run || typeof id !== "string" || byId.has(id)) continue;
      const unended = livingIds.has(id) || event.timestamp >= askedAt ? "running" : "stopped";
      const error = type === "failed" && typeof payload["error"] === "string" ? payload["error"] : null;
      byId.set(id, { id, agent, status: type === "completed" || type === "failed" ? type : unended, error });
    }
  }
  for (const [id, { agent }] of living) if (!byId.has(id)) byId.set(id, { id, agent, status: "running", error: null });
  const all = [...byId.values()];
  const running = all.filter(({ status }) => status === "running");
  return { outcomes: [...running, ...all.filter(({ status }) => status !== "running")], truncated };
}

function agentSummary(agent: string, outcomes: readonly Outcome[], truncated: boolean): AgentSummary {
  const own = outcomes.filter((outcome) => outcome.agent === agent);
  const failures = own.filter(({ status }) => status === "failed");
  return {
    agent,
    status: own[0]?.status ?? (truncated ? "unknown" : "not-started"),
    invocationId: own[0]?.id ?? null,
    invocations: own.length,
    failures: failures.length,
    error: failures[0]?.error ?? null,
  };
}

async function pieceSummary({ store, run }: RunView, { type, name, file }: PieceFile): Promise<PieceSummary> {
  const blank = { piece: type.spec.name, name: name ?? null, file: file.path, version: null, writer: null, note: null };
  await letOthersRun();
  if (type.spec.concurrency === "append-only") {
    return { ...blank, status: store.sizeOf(file.path) ? "appended" : "empty" };
  }
  const current = type.isReset ? store.currentRun() : undefined;
  if (current !== undefined && current !== run) return { ...blank, status: "superseded" };

  let { hash, head } = store.peek(file);
  for (const pauseMs of HEAD_RETRIES_MS) {
    if (head || type.spec.writers.length === 0) break;
    await sleep(pauseMs);
    ({ hash, head } = store.peek(file));
  }
  if (!head) return { ...blank, status: hash === null ? "empty" : "external" };

  const { version = 0, agent: writer = null, status, note = null } = getOwn(head.pieces, type.spec.name) ?? {};
  if (current !== undefined && isLeftOver(type, head, run)) return { ...blank, status: "empty" };
  const unlabelled = writer === EXTERNAL_AGENT && hash !== null ? "external" : "empty";
  return { ...blank, status: status ?? unlabelled, version, writer, note };
}
