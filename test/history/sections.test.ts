import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { checkOnce } from "../../src/fleet/diagnosis/diagnosis.js";
import { explain } from "../../src/fleet/diagnosis/explain.js";
import { subjectOfFleet } from "../../src/fleet/diagnosis/subject.js";
import { fleetOfFolder, fleetOfSpec } from "../../src/fleet/fleet.js";
import { withPast } from "../../src/fleet/past/open-past.js";
import { snapshotAt } from "../../src/fleet/past/past-snapshot.js";
import { momentOf } from "../../src/fleet/past/moment.js";
import { verifyFleet } from "../../src/fleet/past/verify-fleet.js";
import { compact } from "../../src/fleet/compact/compactor.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { findingsIn, rulesIn } from "../checks/logs.js";
import { agentScript } from "../compact/interrupting.js";
import { owned } from "../runtime/open-fleet.js";
import { workspace } from "../support/workspace.js";
import { pastFleet } from "./past.js";

vi.stubEnv("FLEETSTATE_CACHE_DIR", packagePath(".cache", "test-indexes"));

const SECTIONS = { tasks: {}, knowledge: {}, phases: {}, handoffs: {} };

function coordinated(rest: object = {}) {
  const state = { notes: owned("notes.json"), report: owned("report.json", { writers: ["b"] }) };
  const fleet = pastFleet(state, {}, { ...SECTIONS, ...rest });
  const loaded = loadSpec(fleet.path("state-spec.json"));
  const by = (agent: string, work: (me: any) => Promise<any>, root = fleet.root) =>
    openManifest(fleet.manifest, { root }).agent(agent).run(work);
  return { ...fleet, by, loaded, subject: subjectOfFleet(fleetOfSpec(loaded)) };
}

const board = async (me: any) => (await me.tasks.list()).map(({ id, status }: any) => `${id} ${status}`);

test("workers that contend for all four, and are killed at it, leave only unfinished agents, also after a compaction", async () => {
  const fleet = coordinated({ locks: { leaseMs: 400 }, events: { retention: { keepDays: 1 } } });
  const script = agentScript(
    fleet,
    `for (let task; (task = await me.tasks.waitToClaim({ untilIdle: true })); ) {
      await me.tasks.progress(task.id, { progress: 0.5 });
      if (process.argv[2]) await new Promise(() => (console.log("holding"), setInterval(() => {}, 1000)));
      await me.knowledge.assert({ subject: task.id, predicate: "by", object: String(process.pid) });
      await me.knowledge.query({ subject: task.id });
      const next = { planning: "executing", executing: "observing", observing: "reflecting", reflecting: "planning" };
      await me.phase.to(next[await me.phase.read()]).catch((error) => { if (error.name !== "IllegalMoveError") throw error; });
      if (task.attempts < 3) await me.tasks.release(task.id);
      else await me.handoff({ to: "b", directive: "Check it", task: task.id }).then(() => me.tasks.complete(task.id));
    }`,
  );
  const launch = (...args: string[]) => {
    const child = spawn(process.execPath, [script, ...args], { cwd: fleet.root, stdio: ["ignore", "pipe", "inherit"] });
    onTestFinished(() => void child.kill("SIGKILL"));
    return child;
  };
  await fleet.by("a", async (me) => {
    for (let id = 0; id < 12; id++)
      await me.tasks.add({ id: `Task ${id}`, description: "x", dependsOn: id > 3 ? [`Task ${id - 4}`] : [] });
  });
  const doomed = [launch("hold"), launch("hold")];
  await Promise.all(doomed.map(({ stdout }) => once(stdout, "data")));
  const exits = [launch(), launch(), launch()].map((child) => once(child, "exit"));
  for (const child of doomed) child.kill("SIGKILL");
  expect((await Promise.all(exits)).map(([code]) => code)).toEqual([0, 0, 0]);
  await fleet.by("b", async (me) => {
    while (await me.receiveHandoff());
    expect((await board(me)).filter((task: string) => task.endsWith("completed"))).toHaveLength(12);
  });

  for (const subject of [fleet.subject, subjectOfFleet(fleetOfFolder(fleet.root))]) {
    expect((await checkOnce(subject)).findings).toMatchObject([{ rule: "unfinished-agent", count: 2 }]);
  }
  const { files, findings } = await verifyFleet(fleet.subject);
  expect([files.length, findings]).toEqual([16, []]);

  expect((await compact(fleet.loaded, { now: Date.now() + 2 * 86_400_000 })).expired?.snapshotFiles).toBe(16);
  await fleet.by("a", async (me) => {
    await me.tasks.add({ id: "last", description: "x", dependsOn: ["Task 11"] });
    await me.tasks.complete((await me.tasks.claim()).id);
    await me.phase.to("failed");
  });
  expect([await rulesIn(fleet.root), (await verifyFleet(fleet.subject)).findings]).toEqual([[], []]);
});

/** `a` plans two tasks and does the first. `b` takes the second, which `a` was holding as `b` started. */
async function twoTasks() {
  const fleet = coordinated();
  const a = await fleet.start("a");
  await a.tasks.add({ id: "Find facts", description: "x" });
  await a.tasks.add({ id: "write", description: "y", dependsOn: ["Find facts"] });
  await a.tasks.claim();
  const b = await fleet.start("b");
  await a.phase.to("executing");
  await a.tasks.complete("Find facts", 42);
  await a.complete();
  await b.tasks.complete((await b.tasks.claim()).id);
  await b.state.report.write("done");
  await b.complete();
  return fleet;
}

test("a task and the phase have a past, which the tree shows and a fork goes on from", async () => {
  const fleet = await twoTasks();
  expect(fleet.json("state", "tasks", "--name", "Find facts", "--at", "before:b").status).toBe("in_progress");
  expect(fleet.json("blame", "@phase").fields).toContainEqual(expect.objectContaining({ path: "/phase", agent: "a" }));
  const { snapshot } = await withPast(fleet.subject, (past) =>
    snapshotAt(past, momentOf(past, { kind: "revision", rev: 1, of: "@phase" }), 0),
  );
  expect(snapshot.files.map(({ pieces }) => pieces[0]?.piece)).toEqual(["@phase"]);

  const folder = join(workspace(), "again");
  fleet.json("fork", folder, "--before", "b");
  expect(await fleet.by("b", async (me) => [await me.phase.read(), (await me.tasks.claim()).id], folder)).toEqual([
    "planning",
    "Find facts",
  ]);
  expect(await rulesIn(folder)).toEqual([]);
});

test("a rollback returns held tasks to the board, and never leaves a task ahead of its dependency", async () => {
  const fleet = await twoTasks();
  expect(fleet.refusal("rollback", "tasks", "--name", "Find facts", "--to", "0", "--yes")).toContain(
    "Task write would be completed while Find facts, which it depends on, is not done",
  );
  const { steps } = fleet.json("rollback", "--before", "b", "--yes");
  expect(steps.map(({ piece }: any) => piece)).toEqual(["@phase", "@tasks", "@tasks", "report"]);
  expect(fleet.events("task_moved").at(-1).payload).toMatchObject({ task: "write", from: "completed", to: "pending" });
  expect(fleet.events("phase_changed").at(-1).payload).toMatchObject({ from: "executing", to: "planning" });
  expect(fleet.json("rollback", "--before", "b", "--yes").steps).toEqual([]);
  await fleet.by("a", async (me) => {
    expect([await me.phase.read(), await board(me)]).toEqual(["planning", ["Find facts pending", "write pending"]]);
    expect([await me.tasks.claim(), await me.tasks.claim()]).toMatchObject([
      { id: "Find facts", attempts: 1, result: null },
      null,
    ]);
  });
  expect([await rulesIn(fleet.root), (await verifyFleet(fleet.subject)).findings]).toEqual([[], []]);
});

test.each([
  ["a handoff", (a: any) => a.handoff({ to: "b", directive: "Write" }), (b: any) => b.receiveHandoff()],
  ["a task", (a: any) => a.tasks.add({ id: "t", description: "x" }), (b: any) => b.tasks.claim()],
  [
    "a fact",
    (a: any) => a.knowledge.assert({ subject: "s", predicate: "p", object: 1 }),
    (b: any) => b.knowledge.query({}),
  ],
])("Why leads back through %s", async (_name, give, take) => {
  const fleet = coordinated();
  await fleet.by("a", (me) => me.state.notes.write(0, { status: "partial", note: "rate limited" }));
  await fleet.by("a", (me) => me.state.notes.read({ allowPartial: true }).then(() => give(me)));
  await fleet.by("b", (me) => take(me).then(() => me.state.report.write("")));
  const { steps, suspect } = await explain(fleet.subject, { target: "report" });
  expect([steps.length, suspect?.message]).toEqual([3, expect.stringContaining("(rate limited)")]);
});

test("handoff-cycle counts the rounds that the accessors count", async () => {
  const pass = (fleet: ReturnType<typeof coordinated>, from: string, more = {}) =>
    fleet.by(from, async (me) => {
      await me.receiveHandoff();
      return me.handoff({ to: from === "a" ? "b" : "a", directive: "Yours", ...more });
    });
  const [circling, errands, allowed] = [coordinated(), coordinated(), coordinated({ handoffs: { maxRounds: 6 } })];
  for (let round = 1; round <= 3; round++) {
    expect(await rulesIn(circling.root)).toEqual([]);
    for (const fleet of [circling, allowed]) for (const from of ["a", "b"]) await pass(fleet, from);
    await pass(errands, "a", { follows: null });
    await errands.by("b", async (me) => me.handoffs.release((await me.receiveHandoff()).id));
    await pass(errands, "b");
  }
  expect(await findingsIn(circling.root)).toMatchObject([{ message: expect.stringContaining("a → b → a 3 times") }]);
  await pass(circling, "a");
  await expect(pass(circling, "b")).rejects.toThrow("round 4");
  expect([await rulesIn(errands.root), await rulesIn(allowed.root)]).toEqual([[], []]);
});
