import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Timeline } from "../../src/log/timeline-types.js";
import { event, lines, openReader, shown, T0 } from "./reading.js";

const own = (second: number, invocation: string, type: string, payload: object = {}) =>
  event(second, invocation.split("#")[0]!, type, payload, {
    invocation_id: invocation,
    event_id: `${invocation}${second}`,
  });
const research = { piece: "research", file: "results/research.json", rev: 1, status: "partial" };
const NIGHT = lines(
  own(0, "researcher#1", "started"),
  own(1, "writer#1", "started"),
  own(2, "writer#2", "started"),
  own(3, "writer#2", "state_read", research),
  own(4, "researcher#1", "state_written", { ...research, note: "rate limited" }),
  own(4, "researcher#1", "state_written", { ...research, note: "rate limited" }),
  own(5, "researcher#1", "failed", { error: "=429" }),
  own(6, "writer#1", "completed"),
  event(100, "writer", "started", {}, { run_id: "r2" }),
  event(130, "writer", "completed", {}, { run_id: "r2" }),
  event(200, "writer", "started", {}, { run_id: "r3" }),
);

function sketch({ lanes, arrows, start }: Timeline): string[] {
  const at = (time: number) => (time - start) / 1000;
  return [
    ...lanes.flatMap(({ agent, bars }) =>
      bars.map((bar) => `${agent}/${bar.track} ${at(bar.start)}-${at(bar.end)} ${bar.outcome}`),
    ),
    ...arrows.map(
      ({ file, status, write, read }) =>
        `${lanes[write.lane]!.agent} > ${lanes[read.lane]!.agent}/${read.track} ${file} ${status}`,
    ),
  ];
}

test("runs have an outcome and a duration, the latest first", async () => {
  const { reader } = await openReader({ "events.jsonl": NIGHT });
  expect((await reader.runs()).runs).toMatchObject([
    { run: "r3", outcome: "unfinished", durationMs: 0 },
    { run: "r2", outcome: "completed", durationMs: 30_000, events: 2 },
    { run: "r1", outcome: "failed", durationMs: 6000, failures: 1 },
  ]);
});

test("a timeline has a bar for each invocation, and follows revisions rather than the order of lines", async () => {
  const { reader } = await openReader({ "events.jsonl": NIGHT });
  const timeline = await reader.timeline("r1");
  expect(sketch(timeline)).toEqual([
    "researcher/0 0-5 failed",
    "writer/0 1-6 completed",
    "writer/1 2-3 unfinished",
    "researcher > writer/1 results/research.json partial",
  ]);
  expect(timeline.lanes[0]!.marks).toHaveLength(1);
  expect(await reader.detail(timeline.arrows[0]!.write.row)).toMatchObject({
    line: 5,
    summary: "results/research.json · rev 1 · partial · rate limited",
  });
});

test("a hand-written log with no runs has a timeline too", async () => {
  const at = (second: number, actor: string, kind: string, data = {}) => ({
    ts: T0 / 1000 + second,
    actor,
    kind,
    data,
  });
  const { reader } = await openReader({
    "events.jsonl": lines(
      at(0, "a", "task.begin", { task: "t1" }),
      at(1, "a", "task.begin", { task: "t2" }),
      at(2, "a", "file.saved", { path: "./x.json" }),
      at(3, "a", "task.done", { task: "t1" }),
      at(4, "b", "file.loaded", { path: "x.json" }),
      at(5, "a", "crashed"),
      at(7, "b", "note"),
    ),
  });
  expect(sketch(await reader.timeline(null))).toEqual([
    "a/0 0-3 completed",
    "a/1 1-5 failed",
    "b/0 4-7 unknown",
    "a > b/0 x.json null",
  ]);
});

test("a facet's counts follow the other terms, not its own", async () => {
  const { reader } = await openReader({ "events.jsonl": NIGHT });
  await reader.setQuery("agent:researcher type:started");
  const { agent, run } = await reader.facets();
  expect(agent.values).toEqual([
    { value: "writer", count: 4 },
    { value: "researcher", count: 1 },
  ]);
  expect(run.values).toEqual([{ value: "r1", count: 1 }]);
});

test("the histogram marks failures, and one can step to them", async () => {
  const { reader } = await openReader({ "events.jsonl": NIGHT });
  expect(await reader.histogram(5)).toEqual({
    start: T0,
    bucketMs: 60_000,
    counts: [8, 1, 1, 1],
    failures: [1, 0, 0, 0],
  });
  const steps = [reader.findFailure(-1, "next"), reader.findFailure(6, "next"), reader.findFailure(11, "previous")];
  expect(await Promise.all(steps)).toEqual([6, null, 6]);
});

test("the fields taken are told, with candidates, and can be corrected", async () => {
  const { reader } = await openReader({
    "events.jsonl": lines({ ts: "2026-03-01 03:00", role: "user", crew: "a", op: "go" }),
  });
  const { fields, zoneless } = await reader.status();
  expect({ zoneless, taken: fields.agent.taken }).toEqual({ zoneless: true, taken: ["role"] });
  expect(fields.agent.candidates.slice(0, 2)).toEqual([
    { path: "role", example: "user" },
    { path: "crew", example: "a" },
  ]);
  await reader.setMapping({ agent: "crew" });
  expect((await reader.settled()).fields.agent).toMatchObject({ taken: ["crew"], mapped: true });
  expect(await shown(reader)).toEqual(["a go"]);
});

test("matches are exported as written or as inert CSV, and never over the log", async () => {
  const { reader, folder, log } = await openReader({ "events.jsonl": NIGHT });
  await reader.setQuery("is:failure");
  const out = join(folder, "out");
  const record = `${NIGHT.split("\n")[6]}\n`;
  expect(await reader.exportTo(out)).toBe(1);
  expect(readFileSync(out, "utf8")).toBe(record);
  expect(await reader.copyMatches()).toEqual({ text: record, rows: 1, truncated: false });
  await reader.exportTo(out, "csv", ["payload.error"]);
  expect(readFileSync(out, "utf8").split("\n")[1]).toBe(
    `2026-03-01T03:00:05.000Z,researcher,r1,failed,'=429,'=429,${log},7`,
  );
  await expect(reader.exportTo(log)).rejects.toThrow("is the log that is being read");
  expect(readFileSync(log, "utf8")).toBe(NIGHT);
});

test("a cancelled export leaves the file as it was", async () => {
  const { reader, folder } = await openReader({ "events.jsonl": NIGHT, out: "before" });
  const out = join(folder, "out");
  const [count] = await Promise.all([reader.exportTo(out), reader.cancelExport(out)]);
  expect([count, readFileSync(out, "utf8"), readdirSync(folder)]).toEqual([null, "before", ["events.jsonl", "out"]]);
});
