// The index is only a cache. These hold it to the tasks' files, whatever happens to it or to its writers.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { SortedTable } from "../../src/runtime/typescript/sorted-table.js";
import { doubtTasks } from "../../src/runtime/typescript/task-hints.js";
import { fleetWith } from "../runtime/open-fleet.js";
import { workspace } from "../support/workspace.js";
import { BOARD, editTable, faultsIn } from "./audit.js";

async function drained(me): Promise<string[]> {
  const ids: string[] = [];
  for (let task; (task = await me.tasks.claim()); ids.push(task.id)) await me.tasks.complete(task.id, me.invocationId);
  return ids;
}

test("a sorted table behaves as a map", () => {
  const key = fc.stringMatching(/^[ab ~]{1,3}$/);
  const step = fc.tuple(key, fc.option(fc.constantFrom("", "x y"), { freq: 2 }), fc.boolean());
  fc.assert(
    fc.property(fc.array(step, { size: "medium" }), (steps) => {
      let table = new SortedTable();
      const model = new Map<string, string | null>();
      for (const [name, value, reopen] of steps) {
        expect(table.get(name)).toBe(model.get(name) ?? undefined);
        table.set(name, value);
        model.set(name, value);
        if (reopen) table = new SortedTable(table.merged());
        const after = [...model.keys()].filter(
          (each) => model.get(each) !== null && each[0] === name[0] && each > name,
        );
        expect([...table.under(name[0], name.slice(1))]).toEqual(after.sort().map((each) => each.slice(1)));
      }
    }),
    { numRuns: 40 },
  );
});

test("a writer that is killed before any system call leaves a board that drains exactly once", async () => {
  const { root, manifest, start } = fleetWith({}, {}, { tasks: { leaseMs: 60_000 }, locks: { leaseMs: 60_000 } });
  const tasks = [{ id: "first" }, { id: "second", dependsOn: ["first"] }];
  const me = await start();
  for (const task of tasks) await me.tasks.add(task);
  await me.tasks.fail((await me.tasks.claim()).id);

  // What a kill leaves is the folder as it was before some call, with no heartbeat.
  const remains: string[] = [];
  let isCopying = false;
  for (const call of ["writeSync", "renameSync", "rmdirSync"] as const) {
    const real: any = fs[call];
    vi.spyOn(fs, call).mockImplementation((...args) => {
      if (!isCopying) {
        isCopying = true;
        remains.push(workspace());
        fs.cpSync(root, remains.at(-1)!, { recursive: true, filter: (path) => !path.endsWith("live") });
        isCopying = false;
      }
      return real(...args);
    });
  }
  syncBuiltinESMExports();
  try {
    await me.tasks.retry("first");
    await me.tasks.complete((await me.tasks.claim()).id, me.invocationId);
  } finally {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  }

  expect(remains.length).toBeGreaterThan(15);
  const impatient = { ...manifest, locks: { ...manifest.locks, leaseMs: 30 } };
  for (const [step, left] of remains.entries()) {
    const agent = openManifest(impatient, { root: left }).agent("b");
    const { status } = JSON.parse(fs.readFileSync(join(left, BOARD, "items", "first.json"), "utf8"));
    if (status === "failed") await agent.run((other) => other.tasks!.retry("first"));
    await agent.run(drained);
    expect(faultsIn(left, tasks), `before call ${step}`).toEqual([]);
  }
});

function makeFolderOf(file: string): void {
  fs.rmSync(file);
  fs.mkdirSync(file);
}

test.each([
  ["deleted", (index) => fs.rmSync(index, { recursive: true })],
  ["without its hints", (index) => fs.rmSync(join(index, "hints.jsonl"))],
  ["with half a table", (index) => fs.truncateSync(join(index, "table"), 700)],
  ["with no place in the hints", (index) => editTable(index, '"hints":', '"other":')],
  ["with a table that cannot be read", (index) => makeFolderOf(join(index, "table"))],
])("with the index %s, open and fresh handles go on in the same order", async (_, spoil) => {
  const { path, start } = fleetWith({}, {}, { tasks: {} });
  const me = await start();
  for (let n = 0; n < 40; n++) await me.tasks.add({ id: `t${n}`, dependsOn: n < 38 ? [`t${n + 2}`] : [] });
  for (let n = 0; n < 10; n++) await me.tasks.complete((await me.tasks.claim()).id);
  await me.tasks.setStatus((await me.tasks.claim("t39")).id, "in_review");
  expect(fs.existsSync(path(`${BOARD}/.index/table`))).toBe(true);
  spoil(path(`${BOARD}/.index`));

  const fresh = await start("b");
  expect(await fresh.tasks.claim({ status: "in_review" })).toMatchObject({ id: "t39" });
  expect(await drained(me)).toEqual(Array.from({ length: 10 }, (_, n) => `t${18 - 2 * n}`));
});

test("an open handle that missed an edit of the catalogue says so once, and then follows it", async () => {
  const { path, start } = fleetWith({}, {}, { tasks: {} });
  const me = await start();
  for (const id of ["old", "other"]) await me.tasks.add({ id });
  const file = path(`${BOARD}/catalogue.jsonl`);
  fs.writeFileSync(file, `${fs.readFileSync(file, "utf8").replace('"old"', '"new"')}{"format":1,"id":"last"}\n`);
  await expect(me.tasks.get("old")).rejects.toThrow("catalogue.jsonl:1:1: It was edited while in use");
  expect(await drained(me)).toEqual(["new", "other", "last"]);
});

test("a task whose file was restored is claimed again, and its dependents wait for it", async () => {
  const { path, start, open } = fleetWith({}, {}, { tasks: {} });
  const me = await start();
  for (const task of [{ id: "x" }, { id: "alone" }]) await me.tasks.add(task);
  await drained(me);
  await me.tasks.add({ id: "y", dependsOn: ["x"] });
  for (const id of ["x", "alone"]) fs.rmSync(path(`${BOARD}/items/${id}.json`));
  expect(await drained(me)).toEqual(["x", "y"]);
  doubtTasks(open().store, BOARD, ["alone"]);
  expect(await drained(me)).toEqual(["alone"]);
});

test("a fresh handle reads no more files for a claim when the board is larger", async () => {
  async function opensFor(count: number): Promise<number> {
    const { start } = fleetWith({}, {}, { tasks: {} });
    const me = await start();
    for (let n = 0; n < count; n++) await me.tasks.add({ id: `t${n}` });
    for (let n = 1; n < count; n++) await me.tasks[n % 2 ? "complete" : "progress"]((await me.tasks.claim()).id, {});
    const fresh = await start("b");
    const opens = vi.spyOn(fs, "openSync");
    syncBuiltinESMExports();
    expect(await fresh.tasks.claim()).toMatchObject({ id: `t${count - 1}` });
    const items = opens.mock.calls.filter(([file]) => String(file).includes("items")).length;
    vi.restoreAllMocks();
    syncBuiltinESMExports();
    return items;
  }
  const few = await opensFor(3);
  expect(few).toBeGreaterThan(0);
  expect(await opensFor(60)).toBe(few);
});
