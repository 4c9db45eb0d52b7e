import { appendFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readPhase } from "../../src/fleet/coordination/phases.js";
import { BoardReader, operateBoard } from "../../src/fleet/coordination/tasks.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { failure, fleetWith } from "../runtime/open-fleet.js";
import { fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";
import { BOARD } from "./audit.js";

function board() {
  const fleet = fleetWith({}, {}, { tasks: { leaseMs: 600_000 }, phases: {}, locks: { leaseMs: 600_000 } });
  return { ...fleet, place: { manifest: fleet.manifest, root: fleet.root, run: "default" } };
}

test("a watch gives the tasks that fit each time that they change, and a wait ends when they do", async () => {
  const { start } = board();
  const [me, other] = [await start(), await start("b")];
  const done = me.tasks.watch({ status: "completed" });
  const [claiming, both] = [me.tasks.waitToClaim({ id: "y" }), me.tasks.waitFor((tasks) => tasks.length === 2)];
  await other.tasks.add({ id: "y", dependsOn: ["x"] });
  await other.tasks.add({ id: "x" });
  expect(await both).toMatchObject([{ id: "y" }, { id: "x" }]);
  await other.tasks.complete((await other.tasks.claim()).id, 1);
  expect((await done.next()).value).toMatchObject([{ id: "x", result: 1 }]);

  const next = done.next();
  await me.tasks.progress((await claiming).id, { progress: 0.5 });
  await me.tasks.complete("y");
  expect((await next).value).toMatchObject([{ id: "y" }, { id: "x" }]);
  await done.return();
  await expect(me.tasks.waitToClaim({ signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
});

test("the phase can be watched and waited for, and of two racing moves one is made", async () => {
  const { start, events } = board();
  const [me, other] = [await start(), await start("b")];
  const [phases, executing] = [me.phase.watch(), me.phase.waitFor("executing")];
  const moves = await Promise.allSettled([me, other].map((agent) => agent.phase.to("executing")));
  expect(moves).toMatchObject([{ value: "executing" }, { reason: { legal: ["observing", "failed"] } }]);
  expect([await executing, (await phases.next()).value]).toEqual(["executing", "executing"]);
  expect(events("phase_changed")).toMatchObject([{ agent_id: "a", payload: { from: "planning", to: "executing" } }]);
  await phases.return();
});

test("concurrent claims on one handle each get another task", async () => {
  const me = await board().start();
  for (let n = 0; n < 20; n++) await me.tasks.add({ id: `t${n}` });
  const claimed = await Promise.all(Array.from({ length: 21 }, () => me.tasks.claim()));
  expect(claimed.filter((task) => task === null)).toHaveLength(1);
  expect(new Set(claimed.map((task) => task?.id)).size).toBe(21);
});

test("the reader follows agents, hand edits and deaths, and writes nothing", async () => {
  const { start, root, path, place } = board();
  const reader = new BoardReader(place);
  reader.refresh();
  expect([reader.tasks(), readPhase(place).phase, readdirSync(root)]).toEqual([[], "planning", ["state-spec.json"]]);

  const me = await start();
  for (const id of ["x", "y"]) await me.tasks.add({ id });
  await me.tasks.claim();
  await me.phase.to("executing");
  expect([reader.refresh([]), reader.refresh([])]).toEqual([true, false]);
  expect(reader.tasks()).toMatchObject([{ status: "in_progress", assignee: "a" }, { status: "pending" }]);

  rmSync(path(`.fleet/live/${me.invocationId}`));
  writeFileSync(path(`${BOARD}/items/y.json`), "{");
  appendFileSync(path(`${BOARD}/catalogue.jsonl`), '{"id":5}\n{"id":"z",}\n');
  const stamps = () =>
    readdirSync(root, { recursive: true }).map((file) => [file, statSync(join(root, `${file}`)).mtimeMs]);
  const before = stamps();
  expect(reader.refresh([`${BOARD}/items/y.json`])).toBe(true);
  expect(reader.tasks()).toMatchObject([{ id: "x", status: "pending", expired: true, lastAssignee: "a" }]);
  expect(reader.problems().map(({ message }) => message.split(": ")[0])).toEqual([
    `${BOARD}/catalogue.jsonl:3:7`,
    `${BOARD}/catalogue.jsonl:4`,
    `${BOARD}/items/y.json:1:2`,
  ]);
  expect(stamps()).toEqual(before);
});

test("a person releases a task only from the invocation that they saw, which then loses it", async () => {
  const { start, place, events } = board();
  const me = await start();
  await me.tasks.add({ id: "x" });
  const { invocationId } = await me.tasks.claim();
  const release = (from) => operateBoard(place, (tasks) => tasks.release("x", { invocationId: from }));
  await expect(release("another")).rejects.toMatchObject(failure("NotAssigneeError", "changed hands"));
  await release(invocationId);
  await expect(me.tasks.complete("x")).rejects.toMatchObject(failure("NotAssigneeError"));
  expect(events("task_moved").at(-1)).toMatchObject({
    agent_id: "(operator)",
    payload: { task: "x", from: "in_progress", to: "pending", reason: "released", assignee: "a" },
  });
  expect(events("failed")).toEqual([]);
});

test("the command line lists and steers the board and the phase", () => {
  const { root } = board();
  const run = (...args: string[]) => fleetstate(root, args);
  expect(run("tasks", "add", "x", "red \x1b[31m", "--depends-on", "y", "--input", '{"n":1}').stdout).toBe(
    "x is pending, and waits for y.\n",
  );
  expect(run("tasks", "move", "x", "completed")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("in_progress, failed"),
  });
  expect(run("tasks").stdout).toMatch(
    /^x +pending +- +red \P{Cc}+waits for y\nRun default. Tasks: 1 pending; 0 ready, 1 blocked$/mu,
  );
  expect(JSON.parse(run("tasks", "--status", "pending", "--json").stdout)).toMatchObject({
    run: "default",
    counts: { pending: 1, failed: 0 },
    tasks: [{ id: "x", input: { n: 1 }, addedBy: "(operator)" }],
  });
  expect(JSON.parse(run("phase", "to", "failed", "--note", "enough", "--json").stdout)).toMatchObject({
    phase: "failed",
    note: "enough",
    moves: [],
  });
  expect(run("phase", "--run", "other").stdout).toContain(
    "Run other is in the phase planning.\n  -> executing, by a, b\n",
  );
});

const statuses = (more: object) => ({
  statuses: {
    todo: { kind: "ready", next: ["doing"] },
    doing: { kind: "active", next: ["done"] },
    done: { kind: "done" },
    ...more,
  },
});

test.each([
  [{ tasks: {}, phases: {} }, []],
  [{ tasks: statuses({ done: { kind: "done", next: ["gone"] } }) }, ["unknown-status"]],
  [{ tasks: statuses({ aside: { kind: "failed" } }) }, ["unreachable-status"]],
  [{ tasks: statuses({ done: { kind: "failed" } }) }, ["invalid-field"]],
  [{ tasks: statuses({ todo: { kind: "ready", next: ["done"] } }) }, ["invalid-field", "unreachable-status"]],
  [{ tasks: { ...statuses({}), maxAttempts: 2 } }, ["invalid-field"]],
  [{ tasks: { initial: "in_progress" } }, ["invalid-field"]],
  [{ tasks: { initial: "constructor" } }, ["unknown-status"]],
  [{ tasks: { leaseMs: 10 } }, ["invalid-field"]],
  [{ phases: { states: {} } }, ["invalid-field"]],
  [{ phases: { states: { 1: {} } } }, ["invalid-name"]],
  [{ phases: { states: { x: { next: { y: ["*"] } }, z: {} } } }, ["unknown-phase", "unreachable-phase"]],
  [{ phases: { writers: ["a"], states: { x: { next: { x: ["b", "c"] } } } } }, ["invalid-field", "unknown-agent"]],
])("the spec %j has the findings %j", (sections, rules) => {
  const root = workspace({
    "state-spec.json": { specVersion: 1, name: "test", agents: { a: {}, b: {} }, ...sections },
  });
  expect(
    loadSpec(join(root, "state-spec.json"))
      .findings.map(({ rule }) => rule)
      .sort(),
  ).toEqual(rules);
});
