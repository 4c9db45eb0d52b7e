import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openReader } from "../log/reading.js";
import { fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";
import { researchTeam } from "./research-team.js";

test("the research team waits for a person to settle its conflict, and the next run does not ask again", async () => {
  const folder = workspace();
  const { start, python } = await researchTeam(folder);
  const json = (...args: string[]) => JSON.parse(fleetstate(folder, [...args, "--json"]).stdout);
  const log = () => readFileSync(join(folder, "state", "events.jsonl"), "utf8");

  const first = start([process.execPath, "--import", "tsx", "run.ts"]);
  await expect
    .poll(() => first.output.stdout + first.output.stderr, { timeout: 60_000 })
    .toMatch(/^supervisor cannot hand off .* open conflict/);
  expect(log()).not.toContain('"event_type":"handoff"');
  const [conflict, ...others] = json("facts", "conflicts").conflicts;
  expect([conflict.candidates.map(({ object }) => object), others]).toEqual([[1998, 2001], []]);
  expect(json("facts", "settle", conflict.id, "2001")).toMatchObject({ object: 2001, stillOpen: null });
  const ended = await first.ended;
  expect(ended).toMatchObject({ status: 0, stderr: "" });
  expect(ended.stdout).toMatch(/# Acme\n[^]*founded: 2001 \(register\)[^]*weather buoys/);
  expect(ended.stdout).not.toContain("1998");

  // Either researcher may have won every claim above, so this run has only Python's.
  const second = [
    [process.execPath, "--import", "tsx", "agents/supervisor.ts"],
    [python, "-m", "agents.researcher"],
    [python, "-m", "agents.writer"],
  ].map((command) => start(command, { FLEET_RUN_ID: "again" }).ended);
  expect(await Promise.all(second)).toMatchObject([
    { status: 0, stderr: "", stdout: expect.stringMatching(/^# Acme\n[^]*founded: 2001/) },
    { status: 0, stderr: "" },
    { status: 0, stderr: "" },
  ]);

  expect(json("check").findings).toEqual([]);
  expect(fleetstate(folder, ["replay", "--verify"])).toMatchObject({ status: 0, stderr: "" });

  const { reader } = await openReader({ "events.jsonl": log() });
  const timelines = await Promise.all((await reader.runs()).runs.map(({ run }) => reader.timeline(run)));
  expect(timelines.map(({ phases }) => phases.map(({ name }) => name).join(" "))).toEqual([
    "planning researching writing complete",
    "planning researching settling writing complete",
  ]);
  expect(timelines[1].handoffs).toMatchObject([{ from: "supervisor", to: "writer", outcome: "completed" }]);
});
