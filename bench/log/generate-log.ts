// Logs of about 250 bytes an event. The same arguments always give the same bytes.
import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/base/package-path.js";

/** `foreign` is as Python writes it, with other names, nested roles, and keys that come and go and change places. */
export type LogDialect = "own" | "foreign";

export const AGENTS = ["planner", "researcher", "writer", "editor", "illustrator", "publisher", "critic", "archivist"];
export const START_TIME = Date.UTC(2026, 2, 1);
export const MS_PER_EVENT = 25;
export const EVENTS_PER_RUN = 2000;
/** Stands in every failure, which is one event in 200. */
export const RARE_TEXT = "Rate limit exceeded";

const FILES = ["research.json", "outline.json", "article.md", "state.json"];
const WORDS = "draft source claim figure section review query result market trend launch budget".split(" ");

/** A number below 2^32 that looks random. */
function scramble(seed: number): number {
  const mixed = Math.imul(seed ^ (seed >>> 16), 0x45d9f3b);
  const again = Math.imul(mixed ^ (mixed >>> 16), 0x45d9f3b);
  return (again ^ (again >>> 16)) >>> 0;
}

const hex = (seed: number): string => scramble(seed).toString(16).padStart(8, "0");
const pick = <T>(list: readonly T[], seed: number): T => list[scramble(seed) % list.length]!;

export function runName(index: number): string {
  return `night-${String(Math.floor(index / EVENTS_PER_RUN)).padStart(5, "0")}`;
}

/** The line, with its line break, of the event with this number. Four invocations of 50 events run at a time. */
export function eventLine(index: number, dialect: LogDialect = "own"): string {
  const invocation = Math.floor(index / 200) * 4 + (index % 4);
  const step = Math.floor((index % 200) / 4);
  const last = invocation % 4 === 3 ? "failed" : "completed";
  const middle = pick(["state_read", "state_read", "state_written", "tool_called", "tool_called"], index);
  const type = step === 0 ? "started" : step === 49 ? last : middle;
  const facts = { index, invocation, type, agent: pick(AGENTS, invocation), time: START_TIME + index * MS_PER_EVENT };
  return `${dialect === "own" ? ownLine(facts) : foreignLine(facts)}\n`;
}

interface Facts {
  index: number;
  invocation: number;
  type: string;
  agent: string;
  time: number;
}

function payloadOf({ index, type }: Facts): object {
  if (type === "failed") return { error: `${RARE_TEXT} after ${1 + (index % 5)} attempts`, retry: false };
  if (type.startsWith("state_"))
    return { file: `results/${pick(FILES, index + 1)}`, rev: index >> 4, status: "complete" };
  const query = `${pick(WORDS, index + 2)} ${pick(WORDS, index + 3)}`;
  if (type !== "tool_called") return { task: query };
  return { tool: "search", query, tokens: { in: scramble(index + 4) % 2000, out: scramble(index + 5) % 500 } };
}

function ownLine(facts: Facts): string {
  return JSON.stringify({
    timestamp: new Date(facts.time).toISOString(),
    agent_id: facts.agent,
    run_id: runName(facts.index),
    event_type: facts.type,
    payload: payloadOf(facts),
    event_id: hex(facts.index) + hex(facts.index + 1).slice(4),
    invocation_id: hex(facts.invocation),
  });
}

function foreignLine(facts: Facts): string {
  const { index, agent, type, time } = facts;
  const bits = scramble(index + 6);
  const entries: [string, unknown][] = [
    ["ts", time / 1000],
    bits & 1 ? ["actor", agent] : ["actor", { id: agent, kind: "agent" }],
    ["sessionId", runName(index)],
    ["kind", type.replace("_", ".")],
    ["details", payloadOf(facts)],
  ];
  if (bits & 2) entries.push(["level", type === "failed" ? "ERROR" : "INFO"]);
  if (bits & 4) entries.push(["tags", WORDS.slice(0, 1 + ((bits >>> 8) % 3))]);
  if (bits & 8) entries.push(["msg", `said "${pick(WORDS, index + 7)}"\n`]);
  if (bits & 16) entries.push(["elapsed", ((bits >>> 12) % 9999) / 1000]);
  entries.push(...entries.splice(0, (bits >>> 28) % entries.length));
  return JSON.stringify(Object.fromEntries(entries)).replace(/(?<=[^\\]"):|,(?=")/g, "$& ");
}

export function writeLog(path: string, events: number, dialect: LogDialect = "own"): void {
  const descriptor = openSync(path, "w");
  for (let from = 0; from < events; from += 10_000) {
    const lines = Array.from({ length: Math.min(10_000, events - from) }, (_, index) =>
      eventLine(from + index, dialect),
    );
    writeFileSync(descriptor, lines.join(""));
  }
  // Or the disk would still be busy with it during the first measurements.
  if (events >= 1e6) fsyncSync(descriptor);
  closeSync(descriptor);
}

/** Where generated logs are kept between runs. */
export function benchFolder(): string {
  const folder = process.env.FLEETSTATE_BENCH_DIR ?? packagePath(".cache", "bench");
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** The path of such a log, which is written only if it is not there. */
export function generatedLog(events: number, dialect: LogDialect = "own"): string {
  const path = join(benchFolder(), `${dialect}-${events}.jsonl`);
  if (existsSync(path)) return path;
  writeLog(`${path}.draft`, events, dialect);
  renameSync(`${path}.draft`, path);
  return path;
}
