import { appendFileSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { LogFollower } from "../../src/log/log-follower.js";
import { readTail } from "../../src/log/read-events.js";
import { workspace } from "../support/workspace.js";
import { event, lines, openReader, shown } from "./reading.js";

const a = lines(event(0, "a", "started"));
const b = lines(event(1, "b", "started"));
const c = lines(event(2, "c", "completed"));

test("appends are told of and matched without being asked for", async () => {
  const { reader, log } = await openReader({ "events.jsonl": a });
  await reader.setQuery("type:started");
  let latest = await reader.status();
  const { generation } = latest;
  reader.onStatus((status) => (latest = status));
  appendFileSync(log, b + c);
  await expect.poll(() => latest).toMatchObject({ rows: 3, matches: 2, generation });
  expect(await shown(reader)).toEqual(["a started", "b started"]);
});

test("a half-written line waits for its rest, even inside a character", async () => {
  const bytes = Buffer.from(lines(event(1, "é", "started")));
  const cut = bytes.indexOf("é") + 1;
  const { reader, log } = await openReader({ "events.jsonl": a });
  appendFileSync(log, bytes.subarray(0, cut));
  expect(await reader.settled()).toMatchObject({ rows: 1, files: [{ pendingBytes: cut }] });
  appendFileSync(log, bytes.subarray(cut));
  expect(await reader.settled()).toMatchObject({ unreadable: 0, files: [{ pendingBytes: 0 }] });
  expect(await shown(reader)).toEqual(["a started", "é started"]);
});

test("a line that was left half-written long ago is a row, until its rest comes", async () => {
  const { reader, log } = await openReader({ "events.jsonl": a + b.slice(0, 30) });
  utimesSync(log, 1e9, 1e9);
  await reader.settled();
  expect(await shown(reader)).toEqual(["a started", "unreadable 2"]);
  appendFileSync(log, b.slice(30));
  await reader.settled();
  expect(await shown(reader)).toEqual(["a started", "b started"]);
});

test("a log can be absent, with its folder, and then be truncated, replaced and deleted", async () => {
  const { reader, folder, log } = await openReader({}, { paths: ["later/events.jsonl"] });
  const expectRows = async (rows: string[], file: object) => {
    await expect.poll(() => shown(reader)).toEqual(rows);
    expect((await reader.settled()).files).toMatchObject([file]);
  };
  await expectRows([], { state: "absent" });
  mkdirSync(join(folder, "later"));
  writeFileSync(log, a + b);
  await expectRows(["a started", "b started"], { state: "present" });
  writeFileSync(log, c);
  await expectRows(["c completed"], { lastReset: "truncated" });
  writeFileSync(`${log}.new`, c + a + b);
  renameSync(`${log}.new`, log);
  await expectRows(["c completed", "a started", "b started"], { lastReset: "replaced" });
  writeFileSync(log, b + a + c + c, { flag: "r+" });
  await expectRows(["b started", "a started", "c completed", "c completed"], { lastReset: "replaced" });
  rmSync(log);
  await expectRows([], { state: "absent", lastReset: "deleted" });
});

test("rotated segments come first, also one that is rotated while the log is open", async () => {
  const { reader, folder, log } = await openReader({
    ".fleet/archive/events-9.jsonl.gz": gzipSync(a),
    "events.jsonl": b,
  });
  renameSync(log, join(folder, ".fleet/archive/events-10.jsonl"));
  writeFileSync(log, c);
  await reader.settled();
  expect(await shown(reader)).toEqual(["a started", "b started", "c completed"]);
});

test("several logs are merged by time, and an append can land in the middle", async () => {
  const { reader, folder } = await openReader(
    {
      "a.jsonl": lines(event(0, "a", "one"), "torn", event(4, "a", "two"), event(1, "a", "back")),
      "b.jsonl": lines(event(2, "b", "one")),
    },
    { paths: ["a.jsonl", "b.jsonl"] },
  );
  expect(await shown(reader)).toEqual(["a one", "unreadable 2", "b one", "a two", "a back"]);
  const { generation } = await reader.status();
  appendFileSync(join(folder, "b.jsonl"), lines(event(3, "b", "two"), event(9, "b", "three")));
  expect((await reader.settled()).generation).toBeGreaterThan(generation);
  expect(await shown(reader)).toEqual(["a one", "unreadable 2", "b one", "b two", "a two", "a back", "b three"]);
  const { rows } = await reader.page(0, 7);
  expect(await Promise.all(rows.map((row) => reader.positionOf(row)))).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

test("a follower gives each entry once, across a rotation", async () => {
  const log = join(workspace({ "events.jsonl": a + b.slice(0, 20) }), "events.jsonl");
  const seen: string[] = [];
  const follower = new LogFollower(log, {
    onEntries: (entries) =>
      void seen.push(...entries.map((entry) => `${entry.line} ${entry.kind === "event" && entry.agent}`)),
    onReset: (reason) => seen.push(reason),
  });
  onTestFinished(() => follower.dispose());
  await follower.ready;
  appendFileSync(log, b.slice(20));
  renameSync(log, `${log}.1`);
  writeFileSync(log, c);
  await expect.poll(() => seen).toEqual(["1 a", "2 b", "replaced", "1 c"]);
});

test("the tail of a log begins at a whole record", async () => {
  const log = join(workspace({ "events.jsonl": a.repeat(50) + b + c + a.slice(0, 9) }), "events.jsonl");
  const entries = await readTail(log, { tailBytes: b.length + c.length + 30 });
  expect(entries).toMatchObject([
    { agent: "b", lifecycle: "start" },
    { agent: "c", lifecycle: "end" },
  ]);
});
