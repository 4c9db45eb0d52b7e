import { spawnSync } from "node:child_process";
import { appendFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { buildManifest } from "../../src/codegen/manifest.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { generatedProject } from "../python/generated-project.js";
import { removeFolder } from "../support/workspace.js";

function filler(run: string, megabytes: number, timestamp: string): string {
  const event = { timestamp, agent_id: "a", run_id: run, event_type: "ping", payload: { text: "x".repeat(1000) } };
  return `${JSON.stringify(event)}\n`.repeat(megabytes * 1024);
}

test("a summary reads back to its run's start, or to its limit, in both languages", async ({ onTestFinished }) => {
  const { folder, spec } = await generatedProject({});
  onTestFinished(() => removeFolder(folder));
  const fleet = openManifest(buildManifest(spec), { root: folder });
  const python = await ensurePython();
  async function text() {
    const script = "import fleet_py; print(fleet_py.open_fleet().summary(), end='')";
    const summary = await fleet.summary();
    expect(spawnSync(python, ["-c", script], { cwd: folder, encoding: "utf8" }).stdout).toBe(summary.text);
    return summary.text;
  }

  await fleet.agent("a").run(() => {});
  appendFileSync(join(folder, "events.jsonl"), filler("default", 33, "2001-01-01T00:00:00.000Z"));
  expect(await text()).toContain("Agents (from the latest events only):\n- a: not seen lately");

  await fleet.startRun({ id: "next" });
  const me = await fleet.agent("a").start();
  appendFileSync(join(folder, "events.jsonl"), filler("next", 1, new Date().toISOString()));
  await me.fail(new Error("no key"));
  const dead = { timestamp: "2001-01-01T00:00:00.000Z", agent_id: "b", run_id: "next", invocation_id: "gone" };
  appendFileSync(join(folder, "events.jsonl"), `${JSON.stringify({ ...dead, event_type: "started", payload: {} })}\n`);
  // Copying a folder gives its files new times.
  utimesSync(join(folder, ".fleet/run"), new Date(2100, 0), new Date(2100, 0));
  expect(await text()).toContain("Agents:\n- a: failed (no key)\n- b: stopped without finishing");
});
