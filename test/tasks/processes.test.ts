import { randomInt } from "node:crypto";
import { readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { removeFolder, workspace } from "../support/workspace.js";
import { BOARD, editTable, eventsIn, faultsIn } from "./audit.js";
import { type Project, projectWith } from "./project.js";

const LEASE_MS = 600;

let project: Project;
beforeAll(async () => {
  project = await projectWith({ tasks: { leaseMs: LEASE_MS }, phases: {}, locks: { leaseMs: 400 } });
  for (const program of ["worker", "holder"]) project.bundle(program);
});
afterAll(() => removeFolder(project.folder));

/** Starts workers, which run until the board is empty. One dies holding each fatal task, and one is killed at every `killEvery` tasks. */
async function startDrain(count: number, programs: string[][], killEvery = Infinity) {
  const root = workspace();
  const tasks = Array.from({ length: count }, (_, n) => ({
    id: `t${n}`,
    description: n % 250 === 125 ? "fatal" : "work",
    priority: n % 7,
    dependsOn: n % 4 === 3 ? [`t${n - 1}`, `t${n - 3}`] : [],
  }));
  await project
    .open(root)
    .agent("b")
    .run(async (me) => {
      for (const task of tasks) await me.tasks.add(task);
    });

  const acknowledged: string[] = [];
  const workers = programs.map(([program, ...args]) => project.launch(root, program, ...args));
  const completedBy = new Set<string>();
  let kills = 0;
  let isStopped = false;
  async function follow(seat: number): Promise<void> {
    const { child, lines, closed } = workers[seat];
    child.stdin.on("error", () => undefined).end();
    for await (const line of lines) {
      if (line === "ready") continue;
      completedBy.add(programs[seat].join(" "));
      if (acknowledged.push(line) % killEvery === 0) workers[randomInt(workers.length)].child.kill("SIGKILL");
    }
    const [code, signal] = await closed;
    if (isStopped) return;
    if (signal !== "SIGKILL") return expect(code).toBe(0);
    kills++;
    const [program, ...args] = programs[seat];
    workers[seat] = project.launch(root, program, ...args);
    return follow(seat);
  }
  await Promise.all(workers.map((worker) => worker.next()));
  const ended = Promise.all(workers.map((_, seat) => follow(seat))).then(() => ({ kills, completedBy }));
  function stop() {
    isStopped = true;
    for (const { child } of workers) child.kill("SIGKILL");
    return ended;
  }
  return { root, ended, stop, faults: () => faultsIn(root, tasks, acknowledged) };
}

test(
  "16 processes of both languages drain 2,000 tasks while being killed, and complete each once",
  { timeout: 600_000 },
  async () => {
    const kinds = [["worker.bundle.mjs"], ["worker.py"], ["worker.bundle.mjs"], ["worker.py", "asyncio"]];
    const { root, ended, faults } = await startDrain(2000, [...kinds, ...kinds, ...kinds, ...kinds], 160);
    const { kills, completedBy } = await ended;
    expect(faults()).toEqual([]);
    expect(completedBy.size).toBe(3);
    expect(kills).toBeGreaterThan(12);
    expect(eventsIn(root).filter(({ payload }) => payload.reason === "expired").length).toBeGreaterThanOrEqual(8);
  },
);

test("the same audit fails if a change is decided on what was read before the lock", async () => {
  const file = join(project.folder, "fleet", "runtime", "task-mover.ts");
  const source = readFileSync(file, "utf8");
  const racy = source
    .replace(
      "let outcome!",
      "const early = this.board.record(id); await new Promise((go) => setTimeout(go, 2)); let outcome!",
    )
    .replace("rules.recordOf(id, stored)", "early");
  writeFileSync(file, racy);
  project.bundle("worker", "racy");
  const { faults, stop } = await startDrain(100, [["racy.bundle.mjs"], ["racy.bundle.mjs"], ["racy.bundle.mjs"]]);
  // A board that is broken this way may never become empty.
  await expect
    .poll(() => faults().join("\n"), { interval: 250 })
    .toMatch(/was claimed claimed/)
    .finally(stop);
});

describe.each(["holder.bundle.mjs", "holder.py"])("%s", (program) => {
  async function holding() {
    const root = workspace();
    const me = await project.open(root).agent("a").start();
    onTestFinished(() => me.complete());
    await me.tasks.add({ id: "t", description: "work" });
    const holder = project.launch(root, program);
    expect(await holder.next()).toBe("claimed");
    return { root, me, holder };
  }

  test("keeps its task past the lease while it is blocked", async () => {
    const { root, me, holder } = await holding();
    const { invocationId, updatedAt } = await me.tasks.get("t");
    const lastBeat = () => statSync(join(root, ".fleet", "live", invocationId)).mtimeMs;
    await expect.poll(lastBeat, { interval: 10 }).toBeGreaterThan(Date.parse(updatedAt) + LEASE_MS);
    expect(await me.tasks.claim()).toBeNull();
    holder.child.stdin.end();
    expect(await holder.next()).toBe("completed");
  });

  test.skipIf(process.platform === "win32")(
    "loses it to a waiter while paused, and its late result is refused",
    async () => {
      const { me, holder } = await holding();
      holder.child.kill("SIGSTOP");
      expect(await me.tasks.waitToClaim()).toMatchObject({ id: "t", attempts: 2, lastAssignee: "a" });
      holder.child.kill("SIGCONT");
      holder.child.stdin.end();
      expect(await holder.next()).toBe("NotAssigneeError");
      expect(await me.tasks.complete("t", "mine")).toMatchObject({ result: "mine" });
    },
  );
});

describe.each(["worker.bundle.mjs", "worker.py"])("%s", (program) => {
  test.each(["before it starts", "while it is open"])("follows an edit of the catalogue %s", async (when) => {
    const root = workspace();
    const add = async (me) => {
      for (let n = 10; n < 50; n++) await me.tasks.add({ id: `t${n}` });
    };
    await project.open(root).agent("b").run(add);
    // It keeps the length, and lies in the part that the saved table covers.
    function edit() {
      const file = join(root, BOARD, "catalogue.jsonl");
      writeFileSync(file, readFileSync(file, "utf8").replace(/("t20".*?"priority":)0/, "$19"));
      utimesSync(file, 1, 1);
    }
    if (when === "before it starts") edit();
    const worker = project.launch(root, program);
    await worker.next();
    if (when === "while it is open") edit();
    worker.child.stdin.end();
    expect(await worker.next()).toMatch(/^t20 /);
    await worker.closed;
  });
});

test("Python watches and waits for tasks and phases, and its concurrent claims differ", async () => {
  expect(await project.launch(workspace(), "reacting.py").next()).toBe("done");
});

test.each([
  ["a key that it does not know", '"seal":', '"later":1,"seal":'],
  ["no place in the hints", '"hints":', '"other":'],
])("Python claims from a board whose saved table has %s", async (_, old, replacement) => {
  const root = workspace();
  const agent = project.open(root).agent("b");
  await agent.run(async (me) => {
    for (let n = 0; n < 40; n++) await me.tasks.add({ id: `t${n}` });
  });
  editTable(join(root, BOARD, ".index"), old, replacement);
  const holder = project.launch(root, "holder.py");
  holder.child.stdin.end();
  expect([await holder.next(), await holder.next()]).toEqual(["claimed", "completed"]);
});
