// Logs of a healthy fleet for the check benchmark, with one partial read planted in every 1,000th run.
import { createHash, randomUUID } from "node:crypto";
import { closeSync, openSync, writeSync } from "node:fs";

export const DIALECTS = ["accessors", "hand-written", "another dialect"] as const;
export type LogDialect = (typeof DIALECTS)[number];

const AGENTS = ["planner", "researcher", "writer", "editor"];
const FAULTY_RUN = 1000;

export const CHECK_SPEC = {
  specVersion: 1,
  name: "bench",
  agents: Object.fromEntries(AGENTS.map((agent) => [agent, {}])),
  state: {
    progress: { file: "state.json", key: "progress", writers: ["*"], concurrency: "locked" },
    ...Object.fromEntries(
      AGENTS.map((agent) => [
        agent,
        { file: `results/{run}/${agent}.json`, writers: [agent], concurrency: "single-writer" },
      ]),
    ),
  },
  events: { types: { tool_called: { schema: { type: "object", required: ["tool"] } } } },
};

/** Writes at least `count` events, and gives their number and that of the partial reads among them. */
export function writeCheckLog(path: string, count: number, dialect: LogDialect): { events: number; faults: number } {
  const descriptor = openSync(path, "w");
  const isOwn = dialect === "accessors";
  const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");
  let [events, faults, rev, time] = [0, 0, 0, Date.UTC(2026, 2, 1)];

  for (let number = 1; events < count; number++) {
    const run = `run-${number}`;
    const lines: string[] = [];
    const statusOf = (agent: string): string =>
      agent === "researcher" && number % FAULTY_RUN === 0 ? "partial" : "complete";
    AGENTS.forEach((agent, index) => {
      const invocation = randomUUID();
      const log = (type: string, payload: object): void => {
        const event = {
          timestamp: new Date((time += 7)).toISOString(),
          agent_id: agent,
          run_id: run,
          event_type: type,
          payload,
        };
        const foreign = { ts: time, agent, session: run, event: type, data: payload };
        const own = { ...event, event_id: randomUUID(), invocation_id: invocation };
        lines.push(JSON.stringify(isOwn ? own : dialect === "hand-written" ? event : foreign));
      };
      const [source, file, status] = [AGENTS[index - 1], `results/${run}/${agent}.json`, statusOf(agent)];

      log("started", { pid: 4000 + index, host: "box" });
      const input = `results/${run}/${source}.json`;
      if (source)
        log("state_read", isOwn ? { piece: source, file: input, rev: 1, status: statusOf(source) } : { file: input });
      log(
        "state_read",
        isOwn ? { piece: "progress", file: "state.json", rev, status: "complete" } : { file: "state.json" },
      );
      for (let call = 0; call < 4; call++)
        log("tool_called", { tool: "search", query: `topic ${events + call}`, ms: time % 900 });
      const after = hashOf(file);
      log(
        "state_written",
        isOwn
          ? { file, piece: agent, rev: 1, op: "write", before: null, after, status, blob: after }
          : { file, status },
      );
      const [before, patch] = [hashOf(String(rev)), [{ op: "replace", path: "/progress/done", value: ++rev }]];
      const update = {
        file: "state.json",
        piece: "progress",
        rev,
        op: "update",
        before,
        after: hashOf(String(rev)),
        status: "complete",
        patch,
      };
      log("state_written", isOwn ? update : { file: "state.json" });
      log("completed", { duration_ms: 63 });
    });
    writeSync(descriptor, `${lines.join("\n")}\n`);
    events += lines.length;
    if (number % FAULTY_RUN === 0) faults++;
  }
  closeSync(descriptor);
  return { events, faults };
}
