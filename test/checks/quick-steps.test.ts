import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { LogFeed } from "../../src/history/checks/reading/log-feed.js";
import { parsedStep } from "../../src/history/checks/reading/parsed-step.js";
import { factsOf } from "../../src/history/checks/reading/quick/quick-steps.js";
import { StepCursor } from "../../src/history/checks/reading/step-cursor.js";
import { detectRules, sampleRecords } from "../../src/log/dialect/detect-dialect.js";
import { Dialect } from "../../src/log/dialect/dialect.js";
import { toEntry } from "../../src/log/dialect/log-event.js";
import type { FieldMapping } from "../../src/log/log-types.js";
import { openLog } from "../../src/log/records/log-file.js";
import { RowCursor } from "../../src/log/records/row-cursor.js";
import { workspace } from "../support/workspace.js";

const FIXTURES = join(import.meta.dirname, "../log/fixtures");
const commit = { file: "f", piece: "p", rev: 2, op: "write", before: "a", after: null, status: "partial", note: 'é"' };
const TYPES = [
  "started",
  "completed",
  "failed",
  "state_read",
  "state_written",
  "tool_called",
  "status",
  "file_saved",
  "handoff",
];
const PAYLOADS = [
  {},
  { tool: "search", ms: 1.5 },
  { tool: { nested: [1, null] }, ms: '"error":"x"' },
  { tool: "search", error: "429" },
  { status: "running" },
  { task: "t", to: "b" },
  { result: "out.md", input: "in.md", dest: "nowhere" },
  { file: "f" },
  { file: { path: "f", status: "partial" }, pid: 8 },
  { files: ["f", { path: "g", status: "partial" }], pid: 7 },
  { path: "./f", status: "partial" },
  { file: "f", version: 3, status: "complete" },
  { piece: "p", file: "f", rev: 2, status: "partial", note: "cut" },
  commit,
  { ...commit, op: "mark", patch: [{ op: "add", path: "/a", value: { b: [] } }] },
];
const LINES = TYPES.flatMap((type) =>
  PAYLOADS.flatMap((payload) =>
    [{}, { event_id: "e", invocation_id: "i" }].map((ids) =>
      JSON.stringify({
        timestamp: "2026-03-01T03:00:00.250Z",
        agent_id: "a",
        run_id: "r",
        event_type: type,
        payload,
        ...ids,
      }),
    ),
  ),
);

/** Reads a log both ways, and gives the share of its rows that were not parsed. */
async function compare(content: string | Buffer, mapping?: FieldMapping) {
  const path = join(workspace({ "events.jsonl": content }), "events.jsonl");
  using file = (await openLog(path))!.file;
  const dialect = new Dialect(detectRules(sampleRecords(file), mapping));
  const [rows, steps] = [new RowCursor(file), new StepCursor(file, path, dialect, {})];
  const parsed = vi.spyOn(steps.rows, "next");
  let count = 0;
  for (let row = rows.next(); row; row = rows.next(), count++) {
    const [quick, slow] = [factsOf(steps.next()!), factsOf(parsedStep(toEntry(row, path, dialect)))];
    if (!isDeepStrictEqual(quick, slow)) expect(quick, row.text).toEqual(slow);
  }
  expect(steps.next()).toBeUndefined();
  return 1 - (parsed.mock.calls.length - 1) / count;
}

const logOf = (lines: string[]) => `${lines.join("\n")}\n`;

test("our own lines are read without parsing, and give the same steps", async () => {
  for (const type of TYPES) {
    const lines = LINES.filter((line) => line.includes(`"event_type":"${type}"`));
    expect(await compare(logOf(lines.filter((line) => !line.includes('"files"')))), type).toBeGreaterThan(0.8);
    await compare(logOf(lines));
  }
});

test("so are those of every other dialect", async () => {
  const shares = [];
  for (const name of readdirSync(FIXTURES).filter((each) => each.endsWith(".jsonl"))) {
    shares.push(await compare(readFileSync(join(FIXTURES, name))));
  }
  expect(shares.filter((share) => share > 0.7).length).toBeGreaterThan(12);
});

test("a line that has lost or changed a character is read as the parser reads it", async () => {
  const odd = String.raw`{"ts":1772334000.25,"agent":"a","type":"save","file":"f","value":[{"a":-1.5e+3}, "\u00e9\n",true,false,null]}`;
  for (const line of [LINES.findLast((each) => each.includes("state_written"))!.replace(/,"note":".*?",/, ","), odd]) {
    for (const put of ["", '"', "0", "\\", "\t", ",", "é"]) {
      const damaged = [...line].flatMap((_, at) => [line, line.slice(0, at) + put + line.slice(at + 1)]);
      expect(await compare(logOf(damaged))).toBeGreaterThan(0.3);
    }
  }
});

const KEYS =
  `ts time t created agent agent_id actor role run_id session event type name kind op mode status result output
  input source dest file path key piece rev version before hash value patch error message note level ok exit_code to from task id event_id
  invocation_id pid locked partial worker other __proto__`.split(/\s+/);
const VALUES = [
  ["a", "b", "done", "failed", "none", "running", "partial", "append", "out.md", "./f.json", "ERROR", "é"],
  [
    "started",
    "agent_started",
    "completed",
    "state_read",
    "write",
    "handoff",
    "status",
    "error",
    "lock_acquired",
    "file_opened",
  ],
  [
    "2026-03-01T03:00:00Z",
    "2026-03-01 04:59:07.5+01:00",
    "2026-03-01T03:00:61Z",
    "2026-02-30T03:00:00.123456",
    "x".repeat(20),
  ],
  ["(external)", "(fleet)", "(other)"],
  [0, 1, 2, 1772334000, 1772334000123, 17723340001, 177233400],
  [-1, 1.5, 1772334000.5, 1772334000.1234],
  ["a\\b", "x".repeat(300), "line\nbreak", `${"y".repeat(300)}.md`],
  [null, true, false, "", [1], [1772334000, 5], { name: "n" }, { id: 3, more: { a: 1 } }],
];

test("lines of one layout give the parser's steps whatever their values", async () => {
  const fields = fc.array(fc.tuple(fc.constantFrom(...KEYS), fc.constantFrom(...VALUES)), { maxLength: 5 });
  const picks = fc.infiniteStream(fc.noBias(fc.nat(1000)));
  const mapping = fc.constantFrom(undefined, undefined, { payload: "data", agent: "data.to" });
  await fc.assert(
    fc.asyncProperty(fields, fields, picks, mapping, async (top, inner, numbers, map) => {
      const fill = (pairs: [string, unknown[]][]) =>
        Object.fromEntries(pairs.map(([key, pool]) => [key, pool[numbers.next().value % pool.length]]));
      const typed: [string, unknown[]][] = [["event", VALUES[1]!], ["agent", ["a", "b"]], ...top];
      await compare(
        logOf(Array.from({ length: 80 }, () => JSON.stringify({ ...fill(typed), data: fill(inner) }))),
        map,
      );
    }),
    { numRuns: 40 },
  );
});

test("a second thread gives the same steps, says which events fit, and stops where one thread does", async () => {
  const append = { file: "f", piece: "p", offset: 3, bytes: 9, hash: "h" };
  const odd = [
    '{"torn',
    JSON.stringify({
      ...JSON.parse(LINES[1]!),
      event_type: "state_appended",
      payload: append,
      event_id: "e".repeat(20),
    }),
    '2026-03-01T03:00:00Z {"agent":"a","type":"saved","file":"f","key":"k","value":1}',
  ];
  const filler = Array.from(
    { length: 36_000 },
    (_, at) => `{"agent":"a${at % 3}","type":"tool_called","payload":{"tool":"t"}}`,
  );
  const path = join(workspace({ "events.jsonl": `${logOf([...LINES, ...filler, ...odd])}{"half` }), "events.jsonl");
  const schemas = { types: { tool_called: { version: 1, schema: { required: ["tool"] } } }, fields: {}, $defs: {} };
  const [alone, helped] = [Infinity, 0].map((threadBytes) => {
    const seen = { steps: [] as object[], misfits: 0 };
    const feed = new LogFeed({ logs: [path], schemas, threadBytes }, (step) => {
      seen.steps.push(step.agent?.length === 2 ? [step.agent, step.line, step.offset] : factsOf(step));
      if (step.source?.fits === false) seen.misfits++;
    });
    return { feed, seen };
  });
  for (const more of ["", '":1}\n']) {
    appendFileSync(path, more);
    for (const { feed } of [alone, helped]) await feed.catchUp();
    expect(isDeepStrictEqual(helped.seen.steps, alone.seen.steps)).toBe(true);
    expect(helped.feed.tails).toEqual(alone.feed.tails);
  }
  expect([helped.seen.steps.length, helped.seen.misfits]).toEqual([LINES.length + filler.length + 4, 24]);
});
