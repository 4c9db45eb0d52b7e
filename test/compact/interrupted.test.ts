import { cpSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { CLI } from "../support/cli.js";
import { workspace } from "../support/workspace.js";
import { allEvents, blobsIn, blobTexts, json, lostBlobs, namesIn, retainedFleet } from "./aged-fleet.js";
import { ageLock, agentScript, compactIn, launch, node, pausedAt } from "./interrupting.js";

/** The first step of each kind. `npm run soak` strikes before every call. */
const isSampled = (step: string, index: number, steps: string[]) =>
  process.env.FLEETSTATE_SOAK !== undefined || steps.findIndex((other) => kindOf(other) === kindOf(step)) === index;
const kindOf = (step: string) =>
  step.replace(/[\da-f-]{32,}|\d{8}T\d+/g, "").replace(/^(open|write\w*|fchmod) .*/, "write");

test("killed before each call that changes a file, it loses nothing, and the next one finishes", async () => {
  const fleet = retainedFleet({ keepDays: 35 });
  await fleet.runOf(40);
  await fleet.runOf(30);
  await compactIn(fleet.root);
  await fleet.runOf(20);
  await fleet.runOf(1);
  const spec = fleet.text("state-spec.json").replace('"keepDays": 35', '"keepDays": 7');
  writeFileSync(fleet.path("state-spec.json"), spec);
  const copy = () => {
    const root = workspace();
    cpSync(fleet.root, root, { recursive: true, preserveTimestamps: true });
    return root;
  };
  const outcome = (root: string) => ({ events: allEvents(root), blobs: blobsIn(root), own: namesIn(root, ".fleet") });
  const kept = allEvents(fleet.root).filter(({ run_id }) => run_id === "day-1");
  const reference = copy();
  const trace = join(workspace(), "trace");
  await launch(reference, node(CLI, "compact"), { TRACE: trace }).ended;
  const steps = readFileSync(trace, "utf8").trimEnd().split("\n");

  const struck: string[] = [];
  for (const [at, step] of steps.entries()) {
    if (!isSampled(step, at, steps)) continue;
    const root = copy();
    const { stderr } = await launch(root, node(CLI, "compact"), { AT: `${at}` }).ended;
    expect(stderr).toMatch(/^struck/);
    struck.push(stderr);
    expect(allEvents(root).slice(-kept.length), stderr).toEqual(kept);
    expect(lostBlobs(root), stderr).toEqual([]);

    // These rebuild the last expired revision and a patch on it, in a copy, since they also write.
    const probe = workspace();
    cpSync(root, probe, { recursive: true });
    await openManifest(fleet.manifest, { root: probe })
      .agent("a")
      .run(async ({ state }: any) => {
        expect(await state.count.inRun("day-20").read(), stderr).toBe(9);
        await state.count.rollback(14);
        expect(await state.count.read(), stderr).toBe(10);
      });

    ageLock(root);
    await compactIn(root);
    expect(outcome(root), stderr).toEqual(outcome(reference));
    expect(namesIn(root, ".fleet/compact"), stderr).toEqual([]);
  }
  for (const step of [
    /rename events.jsonl/,
    /rename .*archive.*\.gz/,
    /rename .fleet\/blobs/,
    /fsync/,
    /rmdir .*lock/,
  ]) {
    expect(struck).toContainEqual(expect.stringMatching(step));
  }
}, 600_000);

test("a second compaction waits for the first, and fences one that is held up for too long", async () => {
  const fleet = retainedFleet();
  for (const days of [30, 20, 1]) await fleet.runOf(days);
  const { root } = fleet;
  const lock = join(root, ".fleet/compact.lock");
  const first = await pausedAt("rename events.jsonl", root, CLI, "compact");
  utimesSync(lock, new Date(2100, 0), new Date(2100, 0));
  const refused = await launch(root, node(CLI, "compact"), { HASTE: "50" }).ended;
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("Another compaction holds") });
  expect(namesIn(root, ".fleet/archive")).toEqual([]);

  ageLock(root);
  expect(json(root, "compact").expired).not.toBeNull();
  await fleet.runOf(0);
  const [events, segments] = [allEvents(root), namesIn(root, ".fleet/archive")];
  expect(await first.resume()).toMatchObject({ status: 1, stderr: expect.stringContaining("took over") });
  expect([allEvents(root), namesIn(root, ".fleet/archive")]).toEqual([events, segments]);
});

test("a writer that is paused with the old log open, and a reused blob not yet named, loses neither", async () => {
  const fleet = retainedFleet();
  for (const days of [30, 20]) await fleet.runOf(days);
  const { root } = fleet;
  const script = agentScript(fleet, `await me.state.draft.write("draft 30");`);
  const unstaged = await pausedAt("open draft.md.lock/.*/state", root, script);
  expect(await compactIn(root)).toMatchObject({ blobs: { deferred: 1 } });
  expect((await unstaged.resume()).status).toBe(0);

  const appending = await pausedAt("write events.jsonl", root, agentScript(fleet, ""));
  writeFileSync(
    fleet.path("state-spec.json"),
    fleet.text("state-spec.json").replace('"keepDays": 7', '"rotateAtMegabytes": 1e-6'),
  );
  expect((await compactIn(root)).rotated).not.toBeNull();
  expect((await appending.resume()).status).toBe(0);
  expect(fleet.events().map(({ event_type }) => event_type)).toEqual(["started", "completed"]);
  expect(lostBlobs(root)).toEqual([]);
  expect(blobTexts(root)).toContain("draft 30");
});

test("the blob of a dead writer's commit stays until a successor has logged it", async () => {
  const fleet = retainedFleet();
  for (const days of [30, 20]) await fleet.runOf(days);
  const script = agentScript(fleet, `await me.state.draft.write("draft 30");`);
  const writer = await pausedAt("rename draft.md.lock/.*/state", fleet.root, script);
  writer.child.kill("SIGKILL");
  await writer.ended;
  for (const blob of blobsIn(fleet.root)) utimesSync(fleet.path(`.fleet/blobs/${blob}`), 0, 0);
  expect(await compactIn(fleet.root)).toMatchObject({ blobs: { deferred: 1 } });
  expect(blobTexts(fleet.root)).toContain("draft 30");

  await (await fleet.start()).state.draft.write("next");
  expect(await compactIn(fleet.root)).toMatchObject({ blobs: { dropped: 1, deferred: 0 } });
});

test("a blob that is reused just as it is being deleted stays", async () => {
  const fleet = retainedFleet();
  await fleet.daysAgo(30, (me) => me.events.emit("asked", {}, { attach: { prompt: "again" } }));
  const compaction = await pausedAt("rename .fleet/blobs", fleet.root, CLI, "compact");
  await (await fleet.start()).events.emit("asked", {}, { attach: { prompt: "again" } });
  expect((await compaction.resume()).status).toBe(0);
  expect(blobTexts(fleet.root)).toEqual(["again"]);
});

const PYTHON_WRITER = `
import os, fleet_py
with fleet_py.open_fleet().agent("a").run() as me:
    turn = 0
    while not os.path.exists("stop"):
        me.state.count.update(lambda count: count + 1)
        me.state.draft.write(f"text {turn % 7}")
        me.events.emit("asked", {}, attach={"prompt": f"prompt {turn % 50}"})
        turn += 1
print(turn)`;
const TYPESCRIPT_WRITER = `
  const { existsSync } = await import("node:fs");
  let turn = 0;
  for (; !existsSync("stop"); turn++) {
    await me.state.count.update((count) => count + 1);
    await me.events.emit("asked", {}, { attach: { prompt: "prompt " + (turn % 50) } });
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  console.log(String(turn));`;

test.each([
  ["rotation", { rotateAtMegabytes: 0.001 }],
  ["expiry", { rotateAtMegabytes: 0.001, keepDays: 0.1 / 86_400 }],
])("%s under writers in both languages leaves every kept revision and blob", async (_name, retention) => {
  const fleet = retainedFleet(retention, { generate: [{ language: "python", out: "fleet_py" }] });
  const { root } = fleet;
  await generateAccessors(loadSpec(fleet.path("state-spec.json")));
  const writers = [
    launch(root, [await ensurePython(), "-c", PYTHON_WRITER]),
    launch(root, [process.execPath, agentScript(fleet, TYPESCRIPT_WRITER)]),
  ];
  await expect.poll(() => fleet.events("started").length).toBe(2);
  for (let rotations = 0; rotations < (process.env.FLEETSTATE_SOAK ? 48 : 6);) {
    const compactions = await Promise.all([compactIn(root), compactIn(root)]);
    rotations += compactions.filter(({ rotated }) => rotated).length;
    expect(writers.map(({ child }) => child.exitCode)).toEqual([null, null]);
  }
  writeFileSync(fleet.path("stop"), "");
  const turns = (await Promise.all(writers.map(({ ended }) => ended))).map(({ stdout }) => Number(stdout));
  const total = turns[0]! + turns[1]!;

  const writes = allEvents(root).filter(({ payload }) => payload.piece === "count");
  const first = Math.max(1, ...writes.filter(({ payload }) => payload.snapshot).map(({ payload }) => payload.rev));
  const revisions = new Set(writes.map(({ payload }) => payload.rev).filter((rev) => rev >= first));
  expect([first > 1, revisions.size]).toEqual(["keepDays" in retention, total - first + 1]);
  expect(lostBlobs(root)).toEqual([]);
  // The Python writer's text does go round in circles.
  expect(json(root, "check").findings.filter(({ rule }) => rule !== "state-loop")).toEqual([]);
  const me = await fleet.start();
  expect(await me.state.count.read()).toBe(total);
  for (const rev of [first, Math.min(first + 1, total), total]) {
    await me.state.count.rollback(rev);
    expect(await me.state.count.read()).toBe(rev);
  }
});
