import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { openReader } from "../log/reading.js";
import { fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

test("the nodes of the LangGraph example share state through the accessors, and appear on the timeline", async ({
  skip,
}) => {
  const python = await ensurePython();
  skip(spawnSync(python, ["--version"], { encoding: "utf8" }).stdout.includes(" 3.10."), "LangGraph needs Python 3.11");
  const folder = workspace();
  cpSync(packagePath("examples", "langgraph"), folder, { recursive: true });
  expect(fleetstate(folder, ["validate"]).stdout).toBe("state-spec.json is valid.\n");
  expect(fleetstate(folder, ["generate"]).status).toBe(0);
  const env = { ...process.env, LANGSMITH_TRACING: "false" };
  const ran = spawnSync(python, ["main.py"], { cwd: folder, env, encoding: "utf8" });
  expect(ran).toMatchObject({ status: 0, stderr: "" });

  const value = (piece: string) => JSON.parse(fleetstate(folder, ["state", piece, "--json"]).stdout);
  expect(Object.keys(value("answers"))).toHaveLength(3);
  expect(value("report")).toMatch(/^# Tides\n\nThe Moon's pull.*25 hours.*in line\.\n$/);
  expect(JSON.parse(fleetstate(folder, ["check", "--json"]).stdout).findings).toEqual([]);

  const { reader } = await openReader({ "events.jsonl": readFileSync(join(folder, "state", "events.jsonl")) });
  const { lanes, arrows } = await reader.timeline(/^Run (\S+)/.exec(ran.stdout)![1]);
  expect(lanes.map(({ agent, bars }) => [agent, bars.filter((bar) => bar.outcome === "completed").length])).toEqual([
    ["planner", 1],
    ["researcher", 3],
    ["writer", 2],
    ["critic", 2],
  ]);
  expect(arrows.map(({ write, read }) => `${lanes[write.lane].agent} > ${lanes[read.lane].agent}`)).toEqual(
    expect.arrayContaining(["planner > writer", "researcher > writer", "writer > critic"]),
  );
});
