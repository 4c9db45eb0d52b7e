// Logs of a healthy fleet for the check benchmark, with one partial read planted in every 1,000th run.
import { createHash, randomUUID } from "node:crypto";
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";

export interface Workload {
  name: string;
  /** Only the accessors' fleet has a spec. */
  dialect: "accessors" | "hand-written" | "other";
  /** Each run has result files of its own, so that the log names a new file every ten events. */
  filesForEachRun: boolean;
}

const AGENTS = ["planner", "researcher", "writer", "editor"];
const TOOL_CALLS = 4;
const FAULTY_RUN = 1000;

const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");

/** Writes at least `count` events, and gives their number and that of the partial reads among them. */
export function writeFleet(folder: string, count: number, workload: Workload): { events: number; faults: number } {
  if (workload.dialect === "accessors")
    writeFileSync(join(folder, "state-spec.json"), JSON.stringify(specOf(workload)));
  const descriptor = openSync(join(folder, "events.jsonl"), "w");
  let [events, runs] = [0, 0];
  while (events < count) {
    runs++;
    const lines = AGENTS.flatMap((_agent, index) => invocationLines(runs, index, workload));
    writeSync(descriptor, `${lines.join("\n")}\n`);
    events += lines.length;
  }
  closeSync(descriptor);
  return { events, faults: Math.floor(runs / FAULTY_RUN) };
}

function resultPath(agent: string, run: string, { filesForEachRun }: Workload): string {
  return filesForEachRun ? `results/${run}/${agent}.json` : `results/${agent}.json`;
}

function specOf(workload: Workload): object {
  const results = AGENTS.map((agent) => {
    const piece = { file: resultPath(agent, "{run}", workload), writers: [agent], concurrency: "single-writer" };
    return [agent, piece] as const;
  });
  const progress = { file: "state.json", key: "progress", writers: ["*"], concurrency: "locked" };
  return {
    specVersion: 1,
    name: "bench",
    agents: Object.fromEntries(AGENTS.map((agent) => [agent, {}])),
    state: { progress, ...Object.fromEntries(results) },
    events: { types: { tool_called: { schema: { type: "object", required: ["tool"] } } } },
  };
}

/** An agent reads the result of the one before it and the shared progress, calls tools, and writes both. */
function invocationLines(number: number, index: number, workload: Workload): string[] {
  const [agent, source, run] = [AGENTS[index]!, AGENTS[index - 1], `run-${number}`];
  const isOwn = workload.dialect === "accessors";
  const statusOf = (writer: string): string =>
    writer === "researcher" && number % FAULTY_RUN === 0 ? "partial" : "complete";
  const turn = (number - 1) * AGENTS.length + index;
  const rev = workload.filesForEachRun ? 1 : number;
  const events: [type: string, payload: object][] = [["started", { pid: 4000 + index, host: "box" }]];

  const read = (piece: string, file: string, seen: number, status: string): unknown =>
    events.push(["state_read", isOwn ? { piece, file, rev: seen, status } : { file }]);
  const write = (piece: string, file: string, made: number, op: string, status: string): void => {
    const [before, after] = [made === 1 ? null : hashOf(file + (made - 1)), hashOf(file + made)];
    const history =
      op === "update" ? { patch: [{ op: "replace", path: "/progress/done", value: made }] } : { blob: after };
    events.push([
      "state_written",
      isOwn ? { file, piece, rev: made, op, before, after, status, ...history } : { file, status },
    ]);
  };

  if (source) read(source, resultPath(source, run, workload), rev, statusOf(source));
  read("progress", "state.json", turn, "complete");
  for (let call = 0; call < TOOL_CALLS; call++)
    events.push(["tool_called", { tool: "search", query: `topic ${turn}`, ms: call }]);
  write(agent, resultPath(agent, run, workload), rev, "write", statusOf(agent));
  write("progress", "state.json", turn + 1, "update", "complete");
  events.push(["completed", { duration_ms: 63 }]);

  const invocation = randomUUID();
  return events.map(([type, payload], at) => {
    const time = Date.UTC(2020, 2, 1) + turn * 100 + at;
    if (workload.dialect === "other")
      return JSON.stringify({ ts: time, agent, session: run, event: type, data: payload });
    const event = { timestamp: new Date(time).toISOString(), agent_id: agent, run_id: run, event_type: type, payload };
    return JSON.stringify(isOwn ? { ...event, event_id: randomUUID(), invocation_id: invocation } : event);
  });
}
