import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { fieldsOf, ForeignBoard } from "../../src/fleet/coordination/foreign-board.js";
import { ForeignTasks, MAX_STATUSES, MAX_TASKS } from "../../src/fleet/coordination/foreign-tasks.js";
import type { TransitionFields } from "../../src/fleet/coordination/foreign-transition.js";
import { pageOf } from "../../src/fleet/views/board/board-pages.js";
import { entryMatcher } from "../../src/log/query/match-entry.js";
import { parseQuery } from "../../src/log/query/parse-query.js";
import { readTail } from "../../src/log/read-events.js";
import { jsonLines, liveTree } from "../fleet/live-tree.js";
import { workspace } from "../support/workspace.js";
import { boardText } from "./board-text.js";

async function boardOf(content: string, { run, fields }: { run?: string; fields?: TransitionFields } = {}) {
  const file = join(workspace({ "log.jsonl": content }), "log.jsonl");
  const source = new ForeignBoard({ file, fields }, run, () => {});
  onTestFinished(() => source.dispose());
  await source.ready;
  return { file, source, text: () => boardText(source.board()) };
}

const MOVES = [
  ["a", "pending", "running"],
  ["b", "pending", "running"],
  ["a", "running", "done"],
] as const;
const plain = (task: string, from: string | null, to: string, more = {}) => ({ task, from, to, ...more });
const PLAIN = jsonLines(...MOVES.map(([task, from, to]) => plain(task, from, to)));
const BOARD = "pending: | running: b | done: a";

test("the sample log gives a column for each status, and each task's history", async () => {
  const { source, text } = await boardOf(readFileSync(packagePath("test/log/fixtures/transitions.jsonl"), "utf8"));
  expect(text()).toBe("pending: | running: | done: task-5 task-4 task-2 task-1 | failed: task-3");
  expect(source.history("task-3").moves).toMatchObject([
    { text: "pending → running", agent: "fetcher", line: 4, time: 1772536805031 },
    { text: "running → failed", line: 6 },
  ]);
  expect((await source.detail("task-1"))?.bodies[0]?.[1]).toContain('"artifact": "results/task-1.json"');
});

test.for<[string, (task: string, from: string, to: string) => object]>([
  ["snake case", (task_id, from_status, to_status) => ({ id: Math.random(), task_id, from_status, to_status })],
  ["camel case", (taskId, oldState, newState) => ({ taskId, oldState, newState })],
  ["capitals", (TASK, FROM, TO) => ({ TASK, FROM, TO })],
  ["a payload", (task, from, to) => ({ type: "moved", payload: { task, from, to } })],
  ["nested objects", (id, from, to) => ({ data: { task: { id, name: "same" }, status: { from, to } } })],
  ["a transition", (job, from, to) => ({ job_id: job, transition: { from, to } })],
  ["before and after", (ticket, before, after) => ({ ticket, before: { status: before }, after: { status: after } })],
  ["a previous status", (id, prev_status, status) => ({ id, prev_status, status, to: "reviewer" })],
  ["dotted keys", (id, from, to) => ({ attributes: { "task.id": id, "task.state.old": from, "task.state.new": to } })],
  ["a pair", (task, from, to) => ({ task, change: [from, to] })],
  ["an arrow", (item, from, to) => ({ item, transition: `${from} -> ${to}` })],
  ["a parent task", (task, from, to) => ({ parent_task: "p", source_task: "s", task, from, to })],
])("keys are found in %s, and the history's query finds the task's lines", async ([, record]) => {
  const { file, source, text } = await boardOf(jsonLines(...MOVES.map(([task, from, to]) => record(task, from, to))));
  expect(text()).toBe(BOARD);
  expect(source.board().runs).toEqual([]);
  const fits = entryMatcher(parseQuery(source.history("a").query).terms);
  expect((await readTail(file)).filter(fits).map(({ line }) => line)).toEqual([1, 3]);
});

test("a BOM, CRLF, blank lines and a half-written last line change nothing", async () => {
  const { source, text } = await boardOf(`\ufeff${PLAIN.replaceAll("\n", "\r\n\r\n")}{"task": "b", "from": "runn`);
  expect([text(), source.board().notices]).toEqual([BOARD, []]);
});

test("a torn line is named, and a task still ends where its next line puts it", async () => {
  const { source, text } = await boardOf(
    `${PLAIN}{"task": "c", "from": "pend\n${jsonLines(plain("c", "running", "done"))}`,
  );
  expect(text()).toBe("pending: | running: b | done: c a");
  expect(source.board().notices).toEqual([expect.stringContaining("1 line could not be read (line 4)")]);
});

test("messages, handoffs, phases and tool calls move no task", async () => {
  const others = jsonLines(
    { type: "handoff", task: "a", from: "planner", to: "writer" },
    { agent: "writer", task: "a", from: "writer", to: "editor" },
    { task: "a", from_agent: "writer", to_agent: "editor" },
    { type: "tool_call", task: "b", status: "error" },
    { id: "event-7", type: "phase", from: "planning", to: "acting" },
  );
  expect((await boardOf(PLAIN + others)).text()).toBe(BOARD);
  expect((await boardOf(others + PLAIN)).text()).toBe(BOARD);
});

test("a log that gives only each new status still makes a board", async () => {
  expect((await boardOf(jsonLines(...MOVES.map(([task_id, , status]) => ({ task_id, status }))))).text()).toBe(
    "running: b | done: a",
  );
});

test("unknown statuses stand in the order of the flow, and spellings of one share a column", async () => {
  const { text } = await boardOf(
    jsonLines(
      plain("x", "drafting", "scrapped"),
      plain("__proto__", null, "idea"),
      plain("__proto__", "idea", "drafting"),
      plain("__proto__", "drafting", "Copy Edit"),
      plain("y", "copy_edit", "DONE"),
      plain("z", "COPY-EDIT", "done"),
    ),
  );
  expect(text()).toBe("idea: | drafting: | Copy Edit: __proto__ | scrapped: x | DONE: z y");
});

test("lines that are out of order are placed by their times", async () => {
  const lines = MOVES.map(([task, from, to], second) => plain(task, from, to, { ts: 1772536800 + second }));
  expect((await boardOf(jsonLines(...lines.reverse()))).text()).toBe(BOARD);
});

test("a run can be chosen", async () => {
  const log = jsonLines(
    plain("a", "running", "failed", { run_id: "r1" }),
    plain("a", "running", "done", { run_id: "r2" }),
  );
  expect((await boardOf(log)).source.board().runs).toEqual(["r2", "r1"]);
  expect((await boardOf(log, { run: "r1" })).text()).toBe("running: | failed: a");
});

test("a person can name fields that no name gives away", async () => {
  const log = jsonLines(...MOVES.map(([aufgabe, von, nach]) => ({ aufgabe, lauf: { von, nach } })));
  const { file, text } = await boardOf(log);
  expect(text()).toBe("");
  expect((await fieldsOf(file)).map(([path]) => path)).toEqual(["aufgabe", "lauf.von", "lauf.nach"]);
  expect((await boardOf(log, { fields: { task: "aufgabe", from: "lauf.von", to: "lauf.nach" } })).text()).toBe(BOARD);
});

test("it follows the log as it grows, and starts again when it is replaced", async () => {
  const { file, source, text } = await boardOf(PLAIN);
  appendFileSync(file, jsonLines(plain("b", "running", "pending"), plain("b", "pending", "running")));
  await expect.poll(() => pageOf(source.board(), { search: "is:retried", spans: [] }).columns[1]?.cards.total).toBe(1);
  writeFileSync(file, jsonLines(plain("c", "todo", "doing")));
  await expect.poll(text).toBe("todo: | doing: c");
});

test("past its limits a board keeps the latest tasks, and says so", () => {
  const fold = new ForeignTasks();
  const add = (record: object) => fold.add({ kind: "event", record, sources: [] } as never);
  for (let index = 0; index <= MAX_TASKS; index++) add(plain(`t${index}`, "pending", "done"));
  for (let index = 0; index < MAX_STATUSES; index++) add(plain("wanderer", "pending", `place ${index}`));
  expect([fold.tasks.has("t0"), fold.tasks.has(`t${MAX_TASKS}`), fold.statuses.size]).toEqual([
    false,
    true,
    MAX_STATUSES,
  ]);
  expect(fold.notices.join(" ")).toMatch(/20,001 that moved longest ago.*2 transitions could not be placed/);
});

test("the tree offers a board for a log of transitions, and for no other", async () => {
  const events = jsonLines({ agent: "a", type: "tool_call", task: "t", status: "done" });
  const tree = await liveTree(workspace({ "events.jsonl": events, "moves.jsonl": PLAIN }));
  const offers = () => tree.children().filter(({ label }) => label === "Tasks");
  await expect.poll(offers).toMatchObject([{ facts: ["from moves.jsonl"], request: { file: "moves.jsonl" } }]);
});
