import { appendFileSync, chmodSync, closeSync, openSync, rmSync, statSync, writeFileSync, writeSync } from "node:fs";
import { expect, test } from "vitest";
import { failure } from "../runtime/open-fleet.js";
import { fleetstate } from "../support/cli.js";
import { allEvents, blobTexts, everyFile, lostBlobs, namesIn, retainedFleet } from "./aged-fleet.js";

test("with no retention nothing changes, and the command says how to set one", async () => {
  const { root, runOf } = retainedFleet({});
  await runOf(400);
  const before = everyFile(root);
  expect(fleetstate(root, ["compact"])).toMatchObject({ status: 0, stdout: expect.stringContaining('"keepDays": 30') });
  expect(everyFile(root)).toEqual(before);
});

test("a size alone rotates and compresses, and every reader still has every event", async () => {
  const { root, runOf, cli, path, start } = retainedFleet({ rotateAtMegabytes: 0.001 });
  await runOf(400);
  chmodSync(path("events.jsonl"), 0o600);
  const { rotated } = cli("compact");
  await runOf(300);
  const [events, stats] = [allEvents(root), cli("stats")];
  expect(cli("compact")).toMatchObject({ compressed: [expect.any(String)], expired: null, blobs: { dropped: 0 } });
  expect(cli("compact").rotated).toBeNull();

  expect(namesIn(root, ".fleet/archive")).toEqual([rotated.segment, expect.stringMatching(/Z\.jsonl\.gz$/)]);
  expect(statSync(path(`.fleet/archive/${rotated.segment}`)).mode & 0o777).toBe(
    statSync(path("events.jsonl")).mode & 0o777,
  );
  expect(allEvents(root)).toEqual(events);
  expect(cli("events", "--count")).toBe(events.length);
  expect(cli("stats").events).toEqual(stats.events);
  expect(cli("check").findings).toEqual([]);
  expect(await (await start()).state.verdict.inRun("day-400").read()).toBe("verdict 400");
});

test("a dry run changes nothing, and says what the real one then does", async () => {
  const { root, runOf, cli } = retainedFleet();
  for (const days of [30, 20, 1]) await runOf(days);
  const before = everyFile(root);
  const plan = cli("compact", "--dry-run");
  expect(fleetstate(root, ["compact", "--dry-run"]).stdout).toMatch(/Would rotate.*Would delete 25 events/s);
  expect(everyFile(root)).toEqual(before);

  const undated = (report) => JSON.stringify({ ...report, dryRun: null }).replace(/\d[\d:.T-]+Z/g, "");
  expect(undated(cli("compact"))).toBe(undated(plan));
  expect(plan.blobs.dropped).toBeGreaterThan(0);
});

test("expired events give way to a snapshot, and only their own blobs go", async () => {
  const { root, runOf, cli } = retainedFleet({ keepDays: 7, rotateAtMegabytes: 0.001 });
  for (const days of [30, 20, 1]) await runOf(days);
  const before = allEvents(root);
  cli("compact");

  const after = allEvents(root);
  const snapshot = after.filter(({ payload }) => payload.snapshot);
  expect(after.slice(snapshot.length)).toEqual(before.filter(({ run_id }) => run_id === "day-1"));
  expect(snapshot.map(({ payload }) => `${payload.piece} ${payload.rev ?? "-"} ${"blob" in payload}`)).toEqual([
    "result 1 true",
    "plan 5 true",
    "count 8 true",
    "draft 2 true",
    "secret 2 false",
    "verdict 3 true",
    "result 1 true",
    "lines - false",
  ]);
  for (const { payload, ...event } of snapshot) {
    const { patch, ...original } = before.find(({ event_id }) => event_id === event.event_id).payload;
    expect(before).toContainEqual(expect.objectContaining(event));
    expect(payload).toMatchObject(original);
  }
  expect(lostBlobs(root)).toEqual([]);
  const blobs = blobTexts(root);
  expect(blobs).toEqual(expect.arrayContaining(["draft 20", "prompt 1", "the same prompt"]));
  expect(blobs.filter((text) => /SECRET|draft 30|prompt [23]0|verdict 30/.test(text))).toEqual([]);
  expect(cli("compact")).toMatchObject({ rotated: null, expired: null, blobs: { dropped: 0, deferred: 0 } });
});

test("after expiry the accessors and the commands go on from the snapshot", async () => {
  const { runOf, cli, path, start, open, root } = retainedFleet();
  for (const days of [30, 20]) await runOf(days);
  cli("compact");
  await runOf(10);
  await runOf(1);
  expect(cli("compact").expired.droppedSegments).toHaveLength(1);
  expect(cli("check").findings).toEqual([]);
  expect(fleetstate(root, ["why", "draft"]).stdout).toContain("draft.md");
  expect((await open().summary()).agents[0]).toMatchObject({ status: "completed", invocations: 1 });

  const me = await start();
  expect(await me.state.verdict.inRun("day-10").read()).toBe("verdict 10");
  expect(await me.state.plan.inRun("day-10").readVersioned({ allowPartial: true })).toMatchObject({ note: "note 10" });
  expect(await me.state.result.inRun("day-30").read()).toBe(30);
  await me.state.plan.rollback(12);
  await expect(me.state.plan.read()).rejects.toMatchObject(failure("PartialStateError", "note 10"));
  await me.state.count.rollback(14);
  expect(await me.state.count.read()).toBe(10);
  await expect(me.state.count.rollback(11)).rejects.toMatchObject(failure("HistoryUnavailableError"));

  rmSync(path("runs/day-30/.result.json.head"));
  expect(await me.state.result.inRun("day-30").readVersioned()).toMatchObject({ value: 30, version: 2 });
});

test("rollbackBefore finds a start in a compressed segment, and restores from the snapshot", async () => {
  const { runOf, daysAgo, cli, start } = retainedFleet();
  await runOf(30);
  await daysAgo(1, (me) => me.state.count.update(() => 99));
  cli("compact");
  const me = await start("b");
  expect((await me.rollbackBefore({ agent: "a" })).restored).toMatchObject([{ piece: "count", rev: 4 }]);
  expect(await me.state.count.read()).toBe(3);
});

test("a revision whose bytes the patches cannot give keeps its patches", async () => {
  const { daysAgo, cli, start, root, path, text } = retainedFleet();
  await daysAgo(30, async (me) => {
    await me.state.plan.write({ a: 1, b: 1 });
    await me.state.plan.write({ b: 2, a: 1 });
  });
  // As a program would log it whose patches leave out the order of keys.
  const patch = '"patch":[{"op":"replace","path":"/plan/b","value":2}]';
  writeFileSync(path("events.jsonl"), text("events.jsonl").replace(/"patch":\[.*?\]/, patch));
  await daysAgo(1, (me) => me.state.plan.write({ b: 3, a: 1 }));
  cli("compact");
  expect(allEvents(root).filter(({ payload }) => payload.snapshot)).toHaveLength(2);
  const me = await start();
  await me.state.plan.rollback(2);
  expect(await me.state.plan.read()).toEqual({ a: 1, b: 2 });
});

test("a piece that has been changed to hashes gets no blob", async () => {
  const { daysAgo, cli, root, path, text } = retainedFleet();
  await daysAgo(30, async (me) => {
    await me.state.verdict.write("SECRET 1");
    await me.state.verdict.write("SECRET 2");
  });
  const spec = JSON.parse(text("state-spec.json"));
  spec.state.verdict.history = "hashes";
  rmSync(path("state-spec.json"));
  appendFileSync(path("state-spec.json"), JSON.stringify(spec));
  cli("compact");
  expect(JSON.stringify([blobTexts(root), allEvents(root)])).not.toContain("SECRET");
});

test("a run whose folder was removed leaves the snapshot too", async () => {
  const { runOf, cli, root, path } = retainedFleet();
  for (const days of [30, 20]) await runOf(days);
  rmSync(path("runs/day-30"), { recursive: true });
  cli("compact");
  expect(JSON.stringify(allEvents(root))).not.toContain("day-30");
  expect(blobTexts(root)).not.toContain("30\n");
});

test("a hand-written log expires by its own times", () => {
  const { root, path, cli } = retainedFleet();
  const line = (days: number) =>
    `{"ts": ${Math.round(Date.now() / 1000 - days * 86_400)}, "agent": "x", "event": "ran"}`;
  const kept = [line(1), line(40)];
  appendFileSync(path("events.jsonl"), `\uFEFF${[line(30), "not JSON", line(20), ...kept].join("\r\n")}\r\n`);
  expect(cli("compact").expired.events).toBe(2);
  expect(allEvents(root)).toEqual(kept.map((text) => JSON.parse(text)));
});

test.runIf(process.platform === "linux")(
  "a segment that a logger still has open is left until it is closed",
  async () => {
    const { root, runOf, path, cli } = retainedFleet();
    await runOf(30);
    const logger = openSync(path("events.jsonl"), "a");
    expect(cli("compact")).toMatchObject({ inUse: [expect.any(String)], compressed: [], expired: null });
    writeSync(logger, `${JSON.stringify({ timestamp: new Date(), agent_id: "x", event_type: "late", payload: {} })}\n`);
    closeSync(logger);
    expect(cli("compact").expired).not.toBeNull();
    expect(allEvents(root).at(-1).event_type).toBe("late");
  },
);
