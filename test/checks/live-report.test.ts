import { join } from "node:path";
import { expect, test } from "vitest";
import { writeLog } from "../../bench/log/generate-log.js";
import { notInTree } from "../../src/extension/drift/not-in-tree.js";
import { liveReport, pauseAfter } from "../../src/fleet/diagnosis/live-report.js";
import { workspace } from "../support/workspace.js";
import { findingsIn } from "./logs.js";

test("a live report of many findings keeps them all with few repeats, and is sent seldom", async () => {
  const log = join(workspace(), "events.jsonl");
  writeLog(log, 20_000);
  const report = { findings: await findingsIn(log), events: 0, written: [] };
  const live = liveReport(report);
  expect(report.findings.length).toBeGreaterThan(100);
  expect(live.findings).toEqual(report.findings.map((each) => ({ ...each, repeats: each.repeats.slice(-2) })));
  expect(pauseAfter(live)).toBeGreaterThan(5000);

  const few = { ...report, findings: report.findings.toSorted((a, b) => b.count - a.count).slice(0, 10) };
  expect([liveReport(few), pauseAfter(few)]).toEqual([few, 500]);
});

test("an open file's fault is left to the tree where that shows it", () => {
  const fault = [{ rule: "schema", severity: "error" as const, message: "x", file: "f", line: 3 }];
  expect([notInTree(fault, 3, true), notInTree(fault, 4, true), notInTree(fault, 3, false)]).toEqual([[], [], []]);
  expect([notInTree(fault, undefined, true), notInTree(fault, 4, false)]).toEqual([fault, fault]);
});
