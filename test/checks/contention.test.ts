import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { Diagnosis } from "../../src/fleet/diagnosis/diagnosis.js";
import { subjectOfFleet } from "../../src/fleet/diagnosis/subject.js";
import { fleetOfFolder, fleetOfSpec } from "../../src/fleet/fleet.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { workspace } from "../support/workspace.js";
import { findingsIn, specWith } from "./logs.js";

const counter = { writers: ["*"], schema: { type: "integer" }, initial: 0 };
const SPEC = specWith(
  {
    total: { ...counter, file: "state.json", key: "total", concurrency: "locked" },
    turns: { ...counter, file: "state.json", key: "turns", concurrency: "versioned" },
    result: { file: "results/{run}/{name}.json", writers: ["a"], concurrency: "single-writer" },
    latest: { file: "latest.json", writers: ["c"], concurrency: "single-writer" },
    notes: { file: "notes.jsonl", writers: ["*"], concurrency: "append-only" },
  },
  { generate: [{ language: "typescript", out: "fleet" }] },
);

const AGENT = `
import { openFleet } from "./fleet/index.js";
const [role, rounds] = process.argv.slice(2);
const fleet = openFleet();
for (let round = 0; round < Number(rounds); round++) {
  if (role === "c") {
    await fleet.agent("c").run(async (me) => {
      for (;;) {
        await me.state.latest.write(process.pid + " " + round++);
        await me.state.total.update((total) => total + 1);
        console.log("wrote");
        if (round >= Number(rounds)) return;
      }
    });
    continue;
  }
  await fleet.agent("a").run(async (me) => {
    await me.state.result.at(process.pid + "-" + round).write(0, { status: "partial" });
    await me.state.result.at(process.pid + "-" + round).write(1);
    await me.state.total.read();
    await me.state.total.update((total) => total + 1);
  });
  await fleet.agent("b").run(async (me) => {
    await me.state.result.at(process.pid + "-" + round).read();
    await me.state.notes.read();
    await me.state.notes.append({ round });
    for (;;) {
      const { value, version } = await me.state.turns.readVersioned();
      try {
        return await me.state.turns.write(value + 1, { ifVersion: version });
      } catch (error) {
        if (error.name !== "VersionConflictError") throw error;
      }
    }
  });
}`;

async function generatedFleet() {
  const root = workspace({ ...SPEC, "agent.ts": AGENT });
  const loaded = loadSpec(join(root, "state-spec.json"));
  await generateAccessors(loaded);
  const outfile = join(root, "agent.mjs");
  const nodePaths = [packagePath("node_modules")];
  await build({
    entryPoints: [join(root, "agent.ts")],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    nodePaths,
  });

  function launch(role: string, rounds: number, run: string): ChildProcess {
    const env = { ...process.env, FLEET_ROOT: root, FLEET_RUN_ID: run };
    const child = spawn(process.execPath, [outfile, role, String(rounds)], {
      env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdout.resume();
    return child;
  }
  const state = () => JSON.parse(readFileSync(join(root, "state.json"), "utf8"));
  return { root, fleet: fleetOfSpec(loaded), launch, state };
}

const exitOf = async (child: ChildProcess) => (await once(child, "exit"))[0];

test("contending processes in overlapping runs give no findings, while they work or after, with a spec or none", async () => {
  const { root, fleet, launch, state } = await generatedFleet();
  const live = [fleet, fleetOfFolder(root)].map((each) => new Diagnosis(subjectOfFleet(each)));
  let codes: unknown[] | undefined;
  void Promise.all(["r1", "r1", "r2", "r2", "r3", "r3"].map((run) => exitOf(launch("a", 25, run)))).then(
    (all) => (codes = all),
  );

  for (let isLast = false; !isLast; await new Promise(setImmediate)) {
    isLast = codes !== undefined;
    const [specified, bare] = [await live[0].report(), await live[1].report()];
    // A starved process can outlast a lease or miss its heartbeats, and is then rightly reported for a moment.
    const lasting = ({ rule }: { rule: string }) => isLast || !["stale-lock", "unfinished-agent"].includes(rule);
    expect([...specified.findings, ...bare.findings].filter(lasting)).toEqual([]);
  }
  expect(codes).toEqual([0, 0, 0, 0, 0, 0]);
  expect(state()).toEqual({ total: 150, turns: 150 });
}, 180_000);

test("writers that are killed, and whose successors carry on, are unfinished and nothing else", async () => {
  const { root, launch } = await generatedFleet();
  const others = ["r1", "r2"].map((run) => exitOf(launch("a", 25, run)));
  const kills = 8;
  for (let kill = 0; kill < kills; kill++) {
    const writer = launch("c", Infinity, "r1");
    await once(writer.stdout!, "data");
    writer.kill("SIGKILL");
    await once(writer, "exit");
  }
  expect(await Promise.all([exitOf(launch("c", 3, "r1")), ...others])).toEqual([0, 0, 0]);

  // A kill can tear a line.
  const findings = (await findingsIn(root)).filter(({ rule }) => rule !== "unreadable-line");
  expect(findings).toMatchObject([{ rule: "unfinished-agent", agent: "c", count: kills, inferred: false }]);
}, 180_000);
