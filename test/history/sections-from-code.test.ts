import { spawnSync } from "node:child_process";
import { describe, expect, test, vi } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { subjectOfFleet } from "../../src/fleet/diagnosis/subject.js";
import { fleetOfSpec } from "../../src/fleet/fleet.js";
import { verifyFleet } from "../../src/fleet/past/verify-fleet.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { rulesIn } from "../checks/logs.js";
import { owned } from "../runtime/open-fleet.js";
import { pastFleet } from "./past.js";

vi.stubEnv("FLEETSTATE_CACHE_DIR", packagePath(".cache", "test-indexes"));

const SCRIPT = `import json, sys, fleet_py
def roll_back(agent, before):
    with fleet_py.open_fleet().agent(agent).run() as me:
        result = me.rollback_before(agent=before)
    return [[each.piece for each in result.restored], [f"{each.piece} {each.reason}" for each in result.not_restored]]
print(json.dumps([roll_back(*call) for call in json.loads(sys.argv[1])]))`;

describe.each(["typescript", "python"])("rollbackBefore in %s", (language) => {
  async function board() {
    const agents = { a: {}, b: {}, c: {}, boss: { mayRollback: true } };
    const generate = [{ language: "python", out: "fleet_py" }];
    const fleet = pastFleet({ notes: owned("notes.json") }, {}, { agents, tasks: {}, phases: {}, generate });
    const loaded = loadSpec(fleet.path("state-spec.json"));

    async function rollBack(...calls: [agent: string, before: string][]) {
      if (language === "python") {
        await generateAccessors(loaded);
        const args = ["-c", SCRIPT, JSON.stringify(calls)];
        const { stdout, stderr } = spawnSync(await ensurePython(), args, { cwd: fleet.root, encoding: "utf8" });
        expect(stderr).toBe("");
        return JSON.parse(stdout);
      }
      const results = [];
      for (const [agent, before] of calls) {
        const me = await fleet.start(agent);
        const { restored, notRestored } = await me.rollbackBefore({ agent: before });
        await me.complete();
        results.push([
          restored.map(({ piece }: any) => piece),
          notRestored.map(({ piece, reason }: any) => `${piece} ${reason}`),
        ]);
      }
      return results;
    }
    return { ...fleet, rollBack, subject: subjectOfFleet(fleetOfSpec(loaded)) };
  }

  test("takes tasks and the phase back as a person's rollback does, or says why not", async () => {
    const fleet = await board();
    const a = await fleet.start("a");
    await a.tasks.add({ id: "Find facts", description: "x" });
    await a.tasks.add({ id: "write", description: "y", dependsOn: ["Find facts"] });
    await a.tasks.claim();
    const b = await fleet.start("b");
    await a.phase.to("executing");
    await a.tasks.complete("Find facts", 42);
    await b.tasks.complete((await b.tasks.claim()).id);
    await b.tasks.add({ id: "later", description: "z", dependsOn: ["write"] });
    await Promise.all([a.complete(), b.complete()]);

    const [denied, allowed, again] = await fleet.rollBack(["a", "b"], ["boss", "b"], ["boss", "b"]);
    const added = ["@tasks/catalogue append-only"];
    expect([denied[0], denied[1].sort()]).toEqual([
      [],
      ["@phase not-allowed", "@tasks not-allowed", "@tasks not-allowed", ...added],
    ]);
    expect([allowed[0].sort(), allowed[1], again]).toEqual([["@phase", "@tasks", "@tasks"], added, [[], added]]);
    expect(fleet.json("rollback", "--before", "b", "--dry-run").steps).toEqual([]);
    expect(fleet.events("task_moved").at(-1).payload).toMatchObject({
      task: "write",
      from: "completed",
      to: "pending",
    });
    expect(fleet.events("phase_changed").at(-1).payload).toMatchObject({ from: "executing", to: "planning" });

    const c = await fleet.start("c");
    expect([await c.phase.read(), await c.tasks.claim(), await c.tasks.claim()]).toMatchObject([
      "planning",
      { id: "Find facts", attempts: 1, result: null },
      null,
    ]);
    await c.complete();
    expect([await rulesIn(fleet.root), (await verifyFleet(fleet.subject)).findings]).toEqual([[], []]);
  });

  test("leaves the board if a task would be ahead of its dependency", async () => {
    const fleet = await board();
    const a = await fleet.start("a");
    for (const id of ["first", "second"]) await a.tasks.add({ id, description: "x" });
    await a.tasks.claim("second");
    await a.tasks.addDependency("second", "first");
    await a.tasks.complete("second");
    await (await fleet.start("b")).complete();
    await a.tasks.complete((await a.tasks.claim("first")).id);
    await a.state.notes.write(1);
    await a.complete();
    expect(await fleet.rollBack(["boss", "b"])).toEqual([[["notes"], ["@tasks dependency"]]]);
  });
});
