import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { statsJson } from "../../src/cli/log/stats.js";
import { parseTime } from "../../src/log/dialect/parse-time.js";
import { LogSet } from "../../src/log/index/log-set.js";
import { allRows } from "../../src/log/index/read-rows.js";
import { statsOf } from "../../src/log/log-stats.js";
import type { FieldMapping } from "../../src/log/log-types.js";
import { accessOf } from "../../src/log/meaning.js";
import { OTHER_DIALECTS } from "./other-dialects.js";
import { event, eventsIn, lines } from "./reading.js";
import { workspace } from "../support/workspace.js";

const FIXTURES = join(import.meta.dirname, "fixtures");
const fixture = (name: string) => readFileSync(join(FIXTURES, name));

/** In this process, since starting one for each of many logs would take most of the suite's time. */
async function statsIn(content: string | Buffer) {
  using set = new LogSet({ paths: [join(workspace({ log: content }), "log")], mapping: {}, patienceMs: 0 });
  await set.refresh();
  return statsJson(statsOf(set.blocks()[0]!.map((source) => ({ ...source, rows: allRows(source) }))));
}

const expected = (name: string) => JSON.parse(fixture(`${name}.expected.json`).toString());
const expectStats = (stats: object, wanted: object) => expect(stats).toEqual({ ...stats, ...wanted });

test.each(readdirSync(FIXTURES).filter((file) => file.endsWith(".jsonl")))("stats of %s", async (file) => {
  expectStats(await statsIn(fixture(file)), expected(file.replace(".jsonl", "")));
});

test.each(OTHER_DIALECTS)("stats of %s", async (_, text, wanted) => expectStats(await statsIn(text), wanted));

describe("a log reads the same when saved", () => {
  const text = fixture("canonical.jsonl").toString();
  const records = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  test.each<[string, string | Buffer]>([
    ["with gzip", gzipSync(text)],
    ["as UTF-16", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["as big-endian UTF-16 with no mark, and gzip", gzipSync(Buffer.from(text, "utf16le").swap16())],
    ["as an array", JSON.stringify(records)],
    ["as an indented array", JSON.stringify(records, null, 2)],
  ])("%s", async (_, content) => expectStats(await statsIn(content), expected("canonical")));
});

async function rolesIn(records: unknown[], mapping?: FieldMapping) {
  const events = await eventsIn(lines(...records), mapping);
  return events.map(({ agent, run, type }) => [agent, run, type].map((name) => name ?? "-").join(" "));
}

test.each<[object, string]>([
  [{ AgentID: "a", "Session-Id": "r", EVENT_NAME: "t" }, "a r t"],
  [{ agentid: "a", conversation_id: 7, msg_type: "t" }, "a 7 t"],
  [{ agent: { name: "a" }, run: { id: "r" }, event: { type: "t" } }, "a r t"],
  [{ meta: { worker: "a", thread_id: "r" }, hook_event_name: "t" }, "a r t"],
  [{ attributes: { "gen_ai.agent.name": "a", "session.id": "r" }, name: "t" }, "a r t"],
  [{ to_agent: "x", from_agent: "a", parent_run_id: "x", event_id: "x" }, "a - -"],
  [{ user_agent: "x", num_workers: 3, thread: 140, content_type: "x", type: "t" }, "- - t"],
  [{ agent_id: "", data: { agent: "x" }, session: "r", trace_id: "x" }, "- r -"],
  [{ message: { role: "user", type: "x" }, target: { agent: "x" } }, "- - -"],
])("%j has the agent, run and type %s", async (record, roles) => {
  expect(await rolesIn([record])).toEqual([roles]);
});

test("an unlikely name is taken only where its values look the part and nothing better is there", async () => {
  const from = (...sources: string[]) => sources.map((source) => ({ component: source, type: "t" }));
  expect(await rolesIn(from("a", "b", "a"))).toEqual(["a - t", "b - t", "a - t"]);
  expect(await rolesIn(from("app", "app", "app"))).toEqual(["- - t", "- - t", "- - t"]);
  expect(await rolesIn([...from("a", "b", "a", "b"), { component: "a", agent: "c" }])).toContain("- - t");
});

test("a payload that names somebody else does not become the writer of a record that has none", async () => {
  const records = [{ actor: "boss", payload: { agent: "x" } }, { payload: { agent: "y" } }];
  expect(await rolesIn(records)).toEqual(["boss - -", "- - -"]);
});

test("a mapping overrides detection, and leaves our own events readable", async () => {
  const records = [{ agent: "x", a: { b: { c: "a" } }, session: "x", type: "t" }, event(0, "own", "started")];
  expect(await rolesIn(records, { agent: "a.b.c", run: "" })).toEqual(["a - t", "own - started"]);
});

test("the time is the best field whose value is one", async () => {
  const iso = "2026-03-01T03:00:00.000Z";
  const events = await eventsIn(
    lines(
      { time: 0.4, created_at: iso },
      { expires_at: "2030-01-01T00:00:00Z", moment: iso },
      { data: { ts: iso } },
      { t: 12 },
    ),
  );
  expect(events.map(({ time }) => time && new Date(time).toISOString())).toEqual([iso, iso, iso, undefined]);
});

test.each<[unknown, string | undefined]>([
  ["2026-03-01 03:00:00,250", "2026-03-01T03:00:00.250Z"],
  ["2026/03/01 3:00 PM", "2026-03-01T15:00:00.000Z"],
  ["2026-03-01 03:00:00 +0100 CET", "2026-03-01T02:00:00.000Z"],
  ["20260301T030000Z", "2026-03-01T03:00:00.000Z"],
  ["Sun, 01 Mar 2026 03:00:00 -0800", "2026-03-01T11:00:00.000Z"],
  ["Sun Mar  1 03:00:00 2026", "2026-03-01T03:00:00.000Z"],
  ["/Date(1772334000000)/", "2026-03-01T03:00:00.000Z"],
  [1772334000.118, "2026-03-01T03:00:00.118Z"],
  [1772334000999999, "2026-03-01T03:00:00.999Z"],
  ["2026-02-30", undefined],
  ["0001-01-01T00:00:00Z", undefined],
  ["01/03/2026 03:00", undefined],
])("the time %j is %s", (value, iso) => {
  expect(parseTime(value)?.ms).toBe(iso && Date.parse(iso));
});

test.each<[object, string | undefined, boolean]>([
  [{ type: "PhaseCompleted" }, "end", false],
  [{ type: "task.done", data: { passed: false } }, "fail", true],
  [{ type: "agent_timed_out" }, "fail", true],
  [{ type: "toolFailed" }, undefined, true],
  [{ type: "error" }, undefined, true],
  [{ type: "log", level: "ERROR" }, undefined, true],
  [{ type: "no_errors", error: null, exit_code: 0 }, undefined, false],
  [{ agent: "a", from: "pending", to: "running" }, "start", false],
  [{ type: "state_written", payload: { status: "complete" } }, undefined, false],
  [{ event_type: "review_completed", invocation_id: "i" }, undefined, false],
  [{ name: "span", status: { code: 2 } }, undefined, true],
])("%j has the lifecycle %s, and failure %s", async (record, lifecycle, failure) => {
  expect(await eventsIn(lines(record))).toMatchObject([{ lifecycle, failure }]);
});

test.each<[object, object | undefined]>([
  [
    { type: "fileRead", data: { filePath: ".\\results\\a.json" } },
    { kind: "read", file: "results/a.json" },
  ],
  [
    { type: "saved", path: "a.json", partial: true },
    { kind: "write", file: "a.json", status: "partial" },
  ],
  [
    { type: "completed", payload: { result: "out/a.md" } },
    { kind: "write", file: "out/a.md", inferred: true },
  ],
  [{ type: "completed", payload: { result: "all good" } }, undefined],
  [{ type: "write_failed", file: "a.json" }, undefined],
])("%j is the access %j", async (record, access) => {
  const [found] = (await eventsIn(lines(record))).map(accessOf);
  expect(found).toEqual(access && expect.objectContaining(access));
});
