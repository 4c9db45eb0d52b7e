import { expect, test } from "vitest";
import { ownStep } from "../../src/history/checks/reading/own-step.js";
import { parsedStep } from "../../src/history/checks/reading/parsed-step.js";
import { type Step, timeOf } from "../../src/history/checks/step.js";
import { Dialect } from "../../src/log/dialect/dialect.js";
import { toEntry } from "../../src/log/dialect/log-event.js";

const PLACE = { log: "log", line: 1, offset: 0, bytes: 0 };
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
  { result: "out.md" },
  { file: "f" },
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

const facts = (step: Step) => ({ ...step, source: undefined, stamp: timeOf(step) });

test("a line that is matched gives the step that parsing it would", () => {
  const matched = [...LINES, ...LINES].filter((text) => ownStep(text, PLACE));
  expect(matched.length).toBeGreaterThan(40);
  for (const text of matched) {
    const parsed = parsedStep(toEntry({ kind: "event", line: 1, offset: 0, length: 0, text }, "log", new Dialect()));
    expect(facts(ownStep(text, PLACE)!), text).toEqual(facts(parsed));
  }
});

test("a line that has lost a character is matched only if it is still JSON", () => {
  for (const line of LINES.filter((text) => ownStep(text, PLACE))) {
    const damaged = [...line].map((_, at) => line.slice(0, at) + line.slice(at + 1));
    for (const text of damaged.filter((each) => ownStep(each, PLACE)))
      expect(() => JSON.parse(text), text).not.toThrow();
  }
});
