import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";
import { folderWith, handWritten, jsonLines, type Line, specWith } from "./logs.js";

const NIGHT: Line[] = [
  "researcher started",
  ["researcher writes", { file: "results/research.json", status: "partial", note: "rate limited" }],
  ["writer reads", "results/research.json"],
  ["writer writes", "results/article.md"],
  "researcher completed",
];

test("check prints each finding with its evidence, exits with 1 on an error, and writes nothing", () => {
  const folder = folderWith(NIGHT);
  expect(fleetstate(folder, ["check"])).toEqual({
    status: 1,
    stderr: "",
    stdout: `events.jsonl:3: error: writer read results/research.json at 03:00:02, after researcher wrote it as partial (rate limited); inferred from the order of the lines. [partial-read]
    events.jsonl:2: researcher wrote results/research.json as partial
    events.jsonl:3: writer read results/research.json
1 error, 0 warnings in 5 events.
`,
  });
  expect(readdirSync(folder)).toEqual(["events.jsonl"]);
});

test("check --json takes a log or a folder, and --run narrows it", () => {
  const folder = workspace({ "fleet/events.jsonl": handWritten([...NIGHT, "editor@r2 started"]) });
  const run = (...args: string[]) => {
    const { status, stdout } = fleetstate(folder, ["check", "--json", ...args]);
    return { status, ...JSON.parse(stdout) };
  };
  const file = join("fleet", "events.jsonl");
  const warning = { rule: "unfinished-agent", severity: "warning", file, line: 6 };
  expect(run("fleet")).toMatchObject({
    status: 1,
    findings: [{ rule: "partial-read", severity: "error", file, line: 3 }, warning],
  });
  expect(run(file, "--run", "r2")).toMatchObject({ status: 0, findings: [warning] });
});

test("check takes --map, and counts events as stats does", () => {
  const log = jsonLines([
    { crew: "a", type: "write", file: "f", status: "partial" },
    { crew: "b", type: "read", file: "f" },
  ]);
  const { stdout } = fleetstate(workspace({ "events.jsonl": `${log}{"cut\n` }), [
    "check",
    "--json",
    "--map",
    "agent=crew",
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    events: 2,
    findings: [
      { rule: "partial-read", agent: "b", run: null },
      { rule: "unreadable-line", agent: null },
    ],
  });
});

test("a folder's own spec is used, and --spec applies one to any log", () => {
  const spec = specWith({ f: { file: "f.json", writers: ["a"], concurrency: "single-writer" } }, { root: "state" });
  const log = handWritten([["b writes", "f.json"]]);
  const folder = workspace({ ...spec, "state/events.jsonl": log, "copy/night.jsonl": log });
  expect(fleetstate(workspace(), ["check", folder]).stdout).toContain(
    "b wrote f.json at 03:00:00, but the spec lets only a write it",
  );
  expect(fleetstate(folder, ["check", "copy"])).toMatchObject({ status: 0, stdout: "No findings in 1 event.\n" });
  expect(fleetstate(folder, ["check", "copy/night.jsonl", "--spec", "state-spec.json"]).stdout).toContain(
    "[ownership]",
  );
});

test("a log's text cannot drive the terminal", () => {
  const folder = folderWith([["b\u001b[2J reads", { file: "__proto__", status: "partial" }]]);
  expect(fleetstate(folder, ["check"]).stdout).toContain("b\\u001b[2J read __proto__");
});

test("what cannot be checked is refused or named", () => {
  const folder = folderWith(NIGHT, { "state-spec.json": "{", "empty/.keep": "" });
  expect(fleetstate(folder, ["check", "nowhere"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("nowhere does not exist"),
  });
  expect(fleetstate(folder, ["check", "empty"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("holds no .jsonl"),
  });
  const { stdout, stderr } = fleetstate(folder, ["check"]);
  expect([stdout, stderr]).toEqual([expect.stringContaining("[partial-read]"), expect.stringContaining("has errors")]);
});

test("why prints the chain and its first suspect", () => {
  const folder = folderWith(NIGHT);
  const { status, stdout } = fleetstate(folder, ["why", "./results/article.md"]);
  expect(status).toBe(0);
  expect(stdout.split("\n").slice(0, 5)).toEqual([
    "First suspect: researcher wrote results/research.json as partial at 03:00:01 (rate limited).",
    "",
    "results/article.md",
    "writer wrote it at 03:00:03, in run r1  events.jsonl:4",
    "└─ read at 03:00:02 (going by the order of the lines): results/research.json (partial)  ← first suspect",
  ]);
  expect(
    JSON.parse(fleetstate(folder, ["why", "results/article.md", "--at", "2020-03-01T03:00:03Z", "--json"]).stdout),
  ).toMatchObject({
    steps: [
      { agent: "writer", inputs: [{ step: 1 }] },
      { event: { file: "events.jsonl", line: 2, time: "2020-03-01T03:00:01.000Z" } },
    ],
    suspect: { step: 1 },
  });
});

test("why names the likely piece, and refuses a wrong revision", () => {
  const folder = folderWith(NIGHT);
  expect(fleetstate(folder, ["why", "results/artcle.md"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Did you mean results/article.md?"),
  });
  expect(fleetstate(folder, ["why", "results/article.md", "--at", "x"]).status).toBe(2);
});
