import { createHash } from "node:crypto";

export const START = Date.parse("2026-03-01T03:00:00Z");
export const PROMPT = "Write the article from these findings.\n";
export const PROMPT_HASH = createHash("sha256").update(PROMPT).digest("hex");

/** One line in the accessors' dialect, `seconds` after the start. */
export function line(seconds: number, agent: string, run: string, type: string, payload: unknown = {}, extras = {}) {
  const timestamp = new Date(START + seconds * 1000).toISOString();
  const ids = { event_id: `${run}-${agent}-${seconds}`, invocation_id: `${run}-${agent}` };
  return `${JSON.stringify({ timestamp, agent_id: agent, run_id: run, event_type: type, payload, ...ids, ...extras })}\n`;
}

const research = (status: string) => ({ piece: "research", file: "results/research.json", rev: 1, status });
const article = { piece: "article", file: "results/article.md", rev: 1, status: "complete" };

/** A run that goes well, and an hour later one in which the writer reads partial research. 19 events. */
export const TWO_RUNS = [
  line(0, "researcher", "day", "started", { pid: 1 }),
  line(2, "researcher", "day", "tool_called", { tool: "search", tokens: { in: 120 } }),
  line(4, "researcher", "day", "state_written", research("complete")),
  line(5, "researcher", "day", "completed", { duration_ms: 5000 }),
  line(6, "writer", "day", "started", { pid: 2 }),
  line(7, "writer", "day", "state_read", research("complete")),
  line(11, "writer", "day", "state_written", article),
  line(12, "writer", "day", "completed", { duration_ms: 6000 }),
  line(3600, "researcher", "night", "started", { pid: 3 }),
  line(3602, "researcher", "night", "tool_called", { tool: "fetch", tokens: { in: 900 }, path: "../secret.txt" }),
  line(3604, "researcher", "night", "state_written", { ...research("partial"), rev: 2, note: "rate limited" }),
  line(3605, "researcher", "night", "failed", { error: "429 Too Many Requests" }),
  line(3606, "writer", "night", "started", { pid: 4 }),
  line(3607, "writer", "night", "state_read", { ...research("partial"), rev: 2 }),
  line(
    3608,
    "writer",
    "night",
    "model_called",
    { request: "ID", html: "<img src=x onerror=alert(1)>" },
    {
      attachments: { prompt: { blob: PROMPT_HASH, bytes: PROMPT.length } },
    },
  ).replace('"ID"', "9007199254740993"),
  line(3610, "writer", "night", "state_written", { ...article, rev: 2 }),
  line(3611, "writer", "night", "completed", { duration_ms: 5000 }),
  line(3612, "editor", "night", "started", { pid: 5 }),
  line(3613, "editor", "night", "state_read", { ...article, rev: 2 }),
].join("");

export function ticks(from: number, count: number) {
  return Array.from({ length: count }, (_, index) =>
    line(4000 + from + index, "clock", "live", "tick", { n: from + index }),
  ).join("");
}
