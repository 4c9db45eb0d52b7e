import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { eventLine, RARE_TEXT, writeLog } from "../../bench/log/generate-log.js";
import { trimCache } from "../../src/log/cache-entries.js";
import { MAX_DISTINCT } from "../../src/log/limits.js";
import { LogReader } from "../../src/log/log-reader.js";
import { fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";
import { openReader } from "./reading.js";

const generated = (from: number, count: number, step = 1) =>
  Array.from({ length: count }, (_, index) => eventLine(from + index * step)).join("");

test("a log that takes several threads has every row on its line, and its last rows do not wait for them", async () => {
  const log = join(workspace(), "events.jsonl");
  writeLog(log, 220_000);
  const reader = new LogReader({ paths: [log], paused: true });
  onTestFinished(() => reader.dispose());
  const window = { from: "end" as const, count: 1, pinned: [] };
  const { provisional, page } = await reader.snapshot(window);
  const last = page!.rows.at(-1);
  expect([provisional, await reader.lastRows(1)]).toEqual([true, [last]]);
  expect((await reader.detail(last!))!.text).toBe(eventLine(219_999).trim());

  expect(await reader.settled()).toMatchObject({ rows: 220_000, unreadable: 0, failures: 1100, indexing: null });
  expect(await reader.positionOf(last!)).toBe(219_999);
  await reader.setQuery("-type:failed");
  await reader.settled();
  expect(await reader.snapshot(window)).toMatchObject({
    status: { matches: 218_900 },
    page: { matches: 218_900, rows: [{ line: 219_999 }] },
  });
  await reader.setQuery(`"${RARE_TEXT.toUpperCase()}"`);
  await reader.settled();
  const lines = (await reader.page(0, 2000)).rows.map(({ line }) => line);
  expect(lines).toEqual(Array.from({ length: 1100 }, (_, index) => 200 * (index + 1)));
});

test("records that span lines are not torn where the file is divided", async () => {
  const records = Array.from({ length: 15_000 }, (_, index) => JSON.parse(eventLine(index)));
  const { reader } = await openReader({ "events.jsonl": JSON.stringify(records, null, 2) });
  expect(await reader.status()).toMatchObject({ rows: 15_000, unreadable: 0 });
});

test("long logs merge into the order of their times, also after an append", async () => {
  const files = { "even.jsonl": generated(0, 6000, 2), "odd.jsonl": generated(1, 3000, 2) };
  const { reader, folder } = await openReader(files, { paths: Object.keys(files) });
  appendFileSync(join(folder, "odd.jsonl"), generated(6001, 3000, 2));
  expect((await reader.copyMatches()).text === generated(0, 12_000)).toBe(true);
});

test("the cached index is used, and notices appends, edits, truncation and its own damage", () => {
  const text = generated(0, 6000);
  const [folder, cache] = [workspace({ "events.jsonl": text }), workspace()];
  const log = join(folder, "events.jsonl");
  const count = (query: string) =>
    Number(fleetstate(folder, ["events", "--count", "--query", query], { FLEETSTATE_CACHE_DIR: cache }).stdout);
  expect(count("type:failed")).toBe(30);
  const entry = join(cache, "logs", readdirSync(join(cache, "logs"))[0]!);
  const { ino } = statSync(entry);

  appendFileSync(log, generated(6000, 200));
  expect(count("type:failed")).toBe(31);
  expect(statSync(entry).ino).toBe(ino);
  writeFileSync(log, text.replace('"failed"', '"FAILER"'));
  expect(count("type:failed")).toBe(29);
  truncateSync(log, generated(0, 5000).length);
  expect(count("type:failed")).toBe(24);
  writeFileSync(entry, readFileSync(entry).subarray(100));
  expect(count("type:failed")).toBe(24);
  expect(readdirSync(folder)).toEqual(["events.jsonl"]);
});

test("a cache folder that cannot be made costs only time", () => {
  const folder = workspace({ "events.jsonl": generated(0, 6000), file: "" });
  const result = fleetstate(folder, ["events", "--count"], { FLEETSTATE_CACHE_DIR: join(folder, "file") });
  expect(result).toEqual({ status: 0, stdout: "6000\n", stderr: "" });
});

test("the cache drops what was used longest ago, and nothing that is not its own", () => {
  const names = [..."abc"].map((letter) => `${letter.repeat(32)}.index`).concat("notes.txt");
  const folder = workspace(Object.fromEntries(names.map((name) => [name, "x".repeat(100)])));
  names.forEach((name, age) => utimesSync(join(folder, name), 1e9 - age, 1e9 - age));
  trimCache(join(folder, names[0]!), 250);
  expect(names.map((name) => existsSync(join(folder, name)))).toEqual([true, true, false, true]);
});

test("names beyond the limit are not counted, and can still be found", async () => {
  const count = MAX_DISTINCT + 1000;
  const { reader } = await openReader({
    "events.jsonl": Array.from({ length: count }, (_, index) => `{"run":"r${index}"}\n`).join(""),
  });
  expect((await reader.facets(3)).run).toMatchObject({ distinct: MAX_DISTINCT, truncated: true });
  await reader.setQuery(`run:r${count - 1}`);
  await reader.settled();
  expect((await reader.page(0, 5)).rows).toMatchObject([{ line: count }]);
});
