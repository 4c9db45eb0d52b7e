import { mkdirSync, symlinkSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { MAX_FLEETS, searchForFleets } from "../../src/fleet/discover.js";
import { type Files, workspace } from "../support/workspace.js";
import { jsonLines } from "./live-tree.js";

const LOG = jsonLines({ ts: 1772334000, agent: "writer", event: "started" });
const spec = (more = {}) => ({ specVersion: 1, name: "fleet", ...more });

async function found(folder: string, ...others: string[]) {
  const { fleets } = await searchForFleets([folder, ...others]);
  return fleets.map(({ id, logFile }) => `${relative(folder, id) || "."} → ${relative(folder, logFile)}`);
}

const CASES: [string, Files, string[]][] = [
  ["nothing", { "src/main.py": "", "package.json": {} }, []],
  [
    "specs by either name, with their roots",
    { "state-spec.json": spec(), "b/night.state-spec.json": spec({ root: "var" }), "b/var/events.jsonl": LOG },
    ["state-spec.json → events.jsonl", "b/night.state-spec.json → b/var/events.jsonl"],
  ],
  ["a log alone in a dot-folder", { ".swarm/events.jsonl": LOG }, [".swarm → .swarm/events.jsonl"]],
  ["a compressed log", { "old/events.jsonl.gz": "" }, ["old → old/events.jsonl.gz"]],
  ["a log of another name", { "a/agent_trace.jsonl": LOG }, ["a → a/agent_trace.jsonl"]],
  ["any log beside a state file", { "a/state.json": {}, "a/crew.jsonl": LOG }, ["a → a/crew.jsonl"]],
  ["a state file at the top", { "state.json": { n: 1 } }, [". → events.jsonl"]],
  ["a state file with results", { "a/state.json": {}, "a/results/x.md": "" }, ["a → a/events.jsonl"]],
  ["a state file about work", { "a/shared_state.json": { pendingTasks: [] } }, ["a → a/events.jsonl"]],
  ["a log in a folder of logs", { "a/state.json": {}, "a/logs/events.jsonl": LOG }, ["a → a/logs/events.jsonl"]],
  [
    "another tool's state file",
    { ".cache/tool/state.json": { theme: "dark" }, "e2e/auth-state.json": { cookies: [] } },
    [],
  ],
  ["data sets and servers' logs", { "data/train.jsonl": LOG, "var/access-log.jsonl": jsonLines({ path: "/" }) }, []],
  ["a web server's log", { "var/access-log.jsonl": jsonLines({ user_agent: "curl", userAgent: "curl" }) }, []],
  [
    "dependencies, and environments of any name",
    { "node_modules/x/events.jsonl": LOG, "py311/pyvenv.cfg": "", "py311/lib/x/state-spec.json": spec() },
    [],
  ],
  [
    "files that belong to a fleet",
    {
      "state-spec.json": spec({
        events: { file: "log/events.jsonl" },
        state: { work: { file: "work/{run}/state.json", concurrency: "read-only" } },
      }),
      "log/events.jsonl": LOG,
      "work/a/state.json": { tasks: [] },
      "results/copy/events.jsonl": LOG,
      "other/events.jsonl": LOG,
    },
    ["state-spec.json → log/events.jsonl", "other → other/events.jsonl"],
  ],
];

test.each(CASES)("finds what it should among %s", async (_name, files, expected) => {
  expect(await found(workspace(files))).toEqual(expected);
});

test("one log per run makes one fleet, with the log that was written last", async () => {
  const folder = workspace({
    "app/runs/a/events.jsonl": LOG,
    "app/runs/b/events.jsonl": LOG,
    "app/runs/c/events.jsonl": LOG,
  });
  utimesSync(join(folder, "app/runs/b/events.jsonl"), new Date(), new Date(Date.now() + 5000));
  expect(await found(folder)).toEqual(["app → app/runs/b/events.jsonl"]);
});

test("several roots are searched, and a fleet that two of them hold shows once", async () => {
  const folder = workspace({ "a/events.jsonl": LOG, "b/state-spec.json": spec() });
  expect(await found(folder, join(folder, "a"), join(folder, "b"))).toHaveLength(2);
});

test("a link in a circle, and a spec that cannot be read, stop nothing", async () => {
  const folder = workspace({ "big/state-spec.json": " ".repeat(4_000_001), "a/events.jsonl": LOG });
  symlinkSync(folder, join(folder, "a/loop"), "junction");
  mkdirSync(join(folder, "state-spec.json"));
  const { fleets } = await searchForFleets([folder]);
  expect(fleets.map(({ loaded }) => loaded?.findings[0]?.message)).toEqual([
    expect.stringMatching(/big.state-spec\.json.*4 MB at most/),
    undefined,
  ]);
});

test("a flood of fleets is cut to the nearest, with a word about it, and one that is asked for still shows", async () => {
  const logs = Array.from({ length: 80 }, (_, index) => [`cases/case${index}/events.jsonl`, LOG]);
  const folder = workspace({ ...Object.fromEntries(logs), "zeta/events.jsonl": LOG });
  const { fleets, limit } = await searchForFleets([folder]);
  expect(fleets).toHaveLength(MAX_FLEETS);
  expect(fleets[0]?.name).toBe("zeta");
  expect(limit).toBe("Showing 50 of 81 fleets.");
  expect(await found(folder, join(folder, "cases/case79"))).toContain("cases/case79 → cases/case79/events.jsonl");
});
