import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeLiveRecord } from "../../src/runtime/typescript/live-record.js";
import { fleetWith } from "../runtime/open-fleet.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { jsonLines, liveTree } from "./live-tree.js";

test("agents on the accessors show while they run, and a failure stays until the next run", async () => {
  const fleet = fleetWith({});
  const tree = await liveTree(fleet.root);
  const handle = fleet.open();
  await handle.startRun({ id: "r1" });
  const [first, second] = [await handle.agent("a").start(), await handle.agent("a").start()];
  await expect.poll(() => tree.text("Agents")).toBe("a  running\na  running");

  await first.fail(new Error("rate limited"));
  await second.complete();
  await expect.poll(() => tree.text("Agents")).toBe("a  failed: rate limited  (error)");
  expect(tree.row("Agents", "a").query).toBe("agent:a run:r1");
  expect(tree.summary()).toMatchObject({ running: [], failures: [{ agent: "a" }] });

  await handle.startRun({ id: "r2" });
  await fleet.start("b", handle);
  await expect.poll(() => tree.text("Agents")).toBe("b  running");
});

test("an agent whose heartbeat stops is lost, with no change on disk to announce it", async () => {
  const fleet = fleetWith({});
  const record = { agent: "a", run: "r1", pid: 1, host: "box", started: new Date().toISOString(), leaseMs: 100 };
  writeFiles(fleet.root, { ".fleet/live/one": encodeLiveRecord(record), ".fleet/live/junk": "{" });
  const tree = await liveTree(fleet.root);
  await expect.poll(() => tree.text("Agents")).toBe("a  lost  (warning)");
  expect(tree.summary().failures).toHaveLength(1);
});

const now = Date.now();
const by = (agent: string, event: string, more = {}) => ({ ts: now, agent, event, ...more });

test.each([
  ["starts and ends", [by("a", "agent_start"), by("b", "agent_start"), by("a", "agent_done")], "b  running"],
  ["a phase that ends", [by("a", "started"), by("a", "PhaseStarted"), by("a", "PhaseCompleted")], "a  running"],
  ["an end by another word", [by("a", "task_started"), by("a", "work_finished")], ""],
  [
    "a failure",
    [by("a", "started"), by("a", "task.failed", { reason: "boom" }), by("a", "exit")],
    "a  failed: boom  (error)",
  ],
  [
    "an error on the way",
    [by("a", "started"), by("a", "error", { message: "429" })],
    "a  failed: 429  (error)\na  running",
  ],
  ["a retry that works", [by("a", "started"), by("a", "failed"), by("a", "started"), by("a", "completed")], ""],
  ["an earlier run", [by("a", "failed", { run_id: "1" }), by("b", "started", { run_id: "2" })], "b  running"],
  ["a start long ago", [by("a", "started", { ts: now - 3_600_000 })], "a  silent"],
])("a hand-written log with %s", async (_name, events, expected) => {
  expect((await liveTree(workspace({ "events.jsonl": jsonLines(...events) }))).text("Agents")).toBe(expected);
});

test("the log is followed through a torn line and a truncation", async () => {
  const log = join(workspace({ "events.jsonl": '{"agent": "a", "eve\n' }), "events.jsonl");
  const tree = await liveTree(join(log, ".."));
  appendFileSync(log, jsonLines(by("a", "started")));
  await expect.poll(() => tree.text("Agents")).toBe("a  running");
  writeFileSync(log, "");
  await expect.poll(() => tree.text("Agents")).toBe("");
});

test("only the end of a big log is read", async () => {
  const filler = jsonLines(by("b", "note", { text: "x".repeat(10_000) })).repeat(600);
  const root = workspace({
    "events.jsonl": jsonLines(by("early", "started")) + filler + jsonLines(by("late", "started")),
  });
  expect((await liveTree(root)).text("Agents")).toBe("late  running");
});
