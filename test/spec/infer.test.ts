import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { draftSpec } from "../../src/fleet/infer/draft-spec.js";
import { matchTemplate } from "../../src/runtime/typescript/path-template.js";
import { valueProblems } from "../../src/runtime/typescript/schema-validator.js";
import { schemaOfSamples } from "../../src/spec/infer/schema-of.js";
import { parseSpec } from "../../src/spec/parse.js";
import { subsetProblems } from "../../src/spec/schema-subset.js";
import { fleetstate } from "../support/cli.js";
import { createFolder, type Files, removeFolder, workspace, writeFiles } from "../support/workspace.js";

const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const event = (actor, kind, data, session = "night-1") => ({ ts: 1772334000, actor, session, kind, data });
const errorsIn = (text) => parseSpec(text, "draft").findings.filter(({ severity }) => severity === "error");
const fits = (schema, value) => new Ajv2020({ strict: false, validateFormats: false }).validate(schema, value);

async function draft(files: Files) {
  const drafted = await draftSpec(workspace(files));
  expect(errorsIn(drafted.text)).toEqual([]);
  return { ...drafted, spec: drafted.spec as any };
}

const FLEET = {
  "package.json": { name: "not-state" },
  "src/agent.py": "",
  "state.json": { progress: { done: ["research"] }, budget: { spent: 1.5 } },
  "state.json.lock": "4121",
  "brief.json": { topic: "bees" },
  "results/night-1/research.json": { findings: [{ claim: "a", source: "b" }] },
  "results/night-2/research.json": { findings: [{ claim: "c" }], note: null },
  "results/night-2/article.md": "# Bees",
  "results/images/cover.png": new Uint8Array([137, 0]),
  "results/images/map.jpg": new Uint8Array([255, 0]),
  "results/reviews.jsonl": `${lines({ verdict: "revise" })}{"torn`,
  "events.jsonl": lines(
    event("researcher", "file_read", { path: "./brief.json" }),
    event("researcher", "file_written", { path: "/srv/fleet/results/night-1/research.json" }),
    event("researcher", "file_written", { path: "state.json", key: "progress" }),
    event("writer", "file_written", { path: "state.json", key: "progress" }),
    event("writer", "file_written", { path: "state.json", key: "budget" }),
    event("writer", "file_read", { path: "results/night-2/research.json" }, "night-2"),
    event("writer", "file_written", { path: "article.md" }, "night-2"),
    event("writer", "file_written", { path: "src/agent.py" }),
    event("writer", "file_written", { path: "../outside.json" }),
    event("writer", "tool_called", { tool: "search", ms: 3 }),
  ),
};

test("a hand-written fleet is drafted with its agents, pieces, access and dialect, and nothing is written", () => {
  const folder = workspace(FLEET);
  const before = readdirSync(folder, { recursive: true });
  const { status, stdout } = fleetstate(folder, ["infer"]);
  expect(status).toBe(0);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);

  const { written, findings } = parseSpec(stdout, "draft") as any;
  expect(findings).toEqual([]);
  expect(written.agents).toEqual({ researcher: { external: true }, writer: { external: true } });
  const pieces = Object.entries<any>(written.state).map(
    ([name, { file, key, format, concurrency, writers, readers }]) =>
      [name, file, key, format, concurrency, writers, readers && `→ ${readers}`].filter(Boolean).join(" "),
  );
  expect(pieces).toEqual([
    "brief brief.json read-only → researcher",
    "progress state.json progress locked researcher,writer",
    "budget state.json budget single-writer writer",
    "reviews results/reviews.jsonl append-only *",
    "article results/{run}/article.md text single-writer writer",
    "research results/{run}/research.json single-writer researcher → writer",
    "images results/images/{name} binary locked *",
  ]);
  expect(written.state.research.schema.properties.findings.items.required).toEqual(["claim"]);
  expect(written.events.map).toEqual({ time: "ts", agent: "actor", run: "session", type: "kind", payload: "data" });
  expect(written.events.types.tool_called.schema.required).toEqual(["tool", "ms"]);
  expect(stdout).toMatch(/\/\/ Guess: read-only, since the log shows only reads.*\n *"brief"/);
  expect(stdout).not.toContain('"lifetime":');

  writeFiles(folder, { "state-spec.json": stdout });
  expect(JSON.parse(fleetstate(folder, ["drift", "--json"]).stdout).findings).toEqual([]);
  expect(JSON.parse(fleetstate(folder, ["infer", "--json", "."]).stdout)).toEqual(written);
});

test.each<[string[], string[]]>([
  [
    ["results/task-1.json", "results/task-22.json", "results/plan.json"],
    ["results/plan.json", "results/task-{name}.json"],
  ],
  [["runs/a/state.json", "runs/b/state.json"], ["runs/{run}/state.json"]],
  [["results/2026-03-01/a.md", "results/2026-03-02/a.md", "results/latest/a.md"], ["results/{run}/a.md"]],
  [["results/report-2026-03-01.md", "results/report-2026-03-02.md"], ["results/report-{name}.md"]],
  [["results/9f3a1c07.json", "results/b2e4d6f8.json"], ["results/{name}.json"]],
  [["results/chapters/intro.md", "results/chapters/end.md"], ["results/chapters/{name}.md"]],
  [
    ["results/summary-bees.md", "results/summary-ants.md", "results/article.md"],
    ["results/article.md", "results/summary-{name}.md"],
  ],
  [["results/bees/notes.md", "results/ants/notes.md"], ["results/{name}/notes.md"]],
  [
    ["results/research.json", "results/outline.json"],
    ["results/outline.json", "results/research.json"],
  ],
  [["results/1.json", "results/2.json", "results/index.json"], ["results/{name}.json"]],
  [["runs/r1/step-1.json", "runs/r1/step-2.json", "runs/r2/step-1.json"], ["runs/{run}/step-{name}.json"]],
])("%j become %j", async (files, templates) => {
  const { spec } = await draft(
    Object.fromEntries(files.map((file, index) => [file, { [`field${"x".repeat(index)}`]: 1 }])),
  );
  expect(Object.values<any>(spec.state).map(({ file }) => file)).toEqual(templates);
});

test("whatever the files are called, the draft is valid and each file is in one piece or said to be left out", async () => {
  const folder = fc.constantFrom("", "a/", "A/", "run-1/", "run-2/", "notes/", "a/b/", "run-1/x1/", "run-2/x2/");
  const stem = fc.constantFrom(
    "a",
    "A",
    "1",
    "2",
    "a-1",
    "a-2",
    "b-1",
    "1-a",
    "{run}",
    "__proto__",
    "é */",
    " x",
    "run-1",
  );
  const path = fc
    .tuple(folder, stem, fc.constantFrom(".json", ".md", ".jsonl"))
    .map((parts) => `results/${parts.join("")}`);
  const property = fc.asyncProperty(
    fc.uniqueArray(
      path.filter((each) => !each.includes("/.")),
      { minLength: 1 },
    ),
    async (paths) => {
      const root = createFolder(Object.fromEntries(paths.map((each) => [each, "{}\n"])));
      const { spec, text, notes } = await draftSpec(root).finally(() => removeFolder(root));
      expect(errorsIn(text)).toEqual([]);
      const templates = Object.values(spec.state!).map(({ file }) => file);
      const missing = paths.filter((each) => !templates.some((template) => matchTemplate(template, each)));
      if (missing.length > 0) expect(notes.join()).toContain("Left out");
    },
  );
  await fc.assert(property, { numRuns: 60 });
});

test("what accessors logged gives a key that has been reset, and a history of hashes, and no built-in field", async () => {
  const commit = (payload) => ({
    agent_id: "a",
    event_type: "state_written",
    payload: { op: "write", after: "9f", ...payload },
    event_version: 1,
  });
  const { spec } = await draft({
    "state.json": { progress: 1 },
    "events.jsonl": lines(
      commit({ file: "state.json", piece: "progress", blob: "9f" }),
      commit({ file: "state.json", piece: "plan", patch: [{ op: "add", path: "/outline", value: [] }] }),
      commit({ file: "notes.json", piece: "notes" }),
    ),
  });
  expect(Object.entries<any>(spec.state).map(([name, { key, history }]) => [name, key, history])).toEqual([
    ["notes", undefined, "hashes"],
    ["progress", "progress", undefined],
    ["plan", "outline", undefined],
  ]);
  expect(spec.events).not.toHaveProperty("fields");
});

test("a log for each run is read as a log, and not drafted as a piece", async () => {
  const log = lines(event("worker", "job_done", {}));
  const { spec, notes } = await draft({
    "runs/r1/events.jsonl": log,
    "runs/r2/events.jsonl": log,
    "runs/r2/out.json": [],
  });
  expect([Object.keys(spec.agents), Object.keys(spec.state)]).toEqual([["worker"], ["out"]]);
  expect(notes).toEqual([expect.stringContaining("2 logs")]);
});

test("a log of several dialects keeps being detected", async () => {
  const { spec } = await draft({
    "log.jsonl": lines({ ts: 1772334000, agent: "a", type: "x" }, { ts: 1772334000, actor: "b", type: "y" }),
  });
  expect(spec.events).toMatchObject({ file: "log.jsonl", map: { time: "ts", type: "type" } });
  expect(spec.events.map).not.toHaveProperty("agent");
});

test("odd names stay text, and a secret stays out of the draft and of history", async () => {
  const { spec, text } = await draft({
    "state.json": '{ "__proto__": { "api_key": "sk-123" }, "a\\n// b": {} }',
    "events.jsonl": lines(
      event("*", "__proto__", {}),
      event("__proto__", "saved", { file: "state.json" }),
      event("constructor", "x", {}),
    ),
  });
  expect(Object.keys(spec.agents)).toEqual(["constructor"]);
  expect(Object.values<any>(spec.state).map(({ key, history }) => [key, history])).toEqual([
    ["__proto__", "hashes"],
    ["a\n// b", undefined],
  ]);
  expect(text).not.toContain("sk-123");
});

test("files as people save them read as clean ones do, and a broken one is named", async () => {
  const json = '{\r\n"a": 1\r\n}\r\n';
  const clean = await draft({ "state.json": json });
  for (const content of [`\uFEFF${json}`, Buffer.from(`\uFEFF${json}`, "utf16le")]) {
    expect((await draft({ "state.json": content })).spec.state).toEqual(clean.spec.state);
  }
  expect((await draft({ "state.json": '{\n"a": 1,\n"b": ' })).notes).toEqual([
    expect.stringMatching(/^state.json:3 must be mended/),
  ]);
});

test("a link that leads out of the folder is not read", async () => {
  const folder = workspace({ "state.json": {} });
  symlinkSync(workspace({ "secret.json": { a: 1 } }), join(folder, "results"), "junction");
  expect(Object.keys((await draftSpec(folder)).spec.state!)).toEqual(["state"]);
});

test("huge files are sampled, and the draft says so and still accepts what it did not read", () => {
  const item = JSON.stringify({ id: 1, text: "x".repeat(1000) });
  const line = lines(event("a", "noted", { text: "x".repeat(20_000) }));
  const folder = workspace({
    "results/big.json": `[${`${item},`.repeat(17_000)}{"id":1.5}]`,
    "events.jsonl": line.repeat(2600) + lines(event("late", "noted", {})),
  });
  const { stdout, stderr } = fleetstate(folder, ["infer"]);
  for (const output of [stdout, stderr]) {
    expect(output).toMatch(/events.jsonl holds 52 MB, so only a sample was read/);
    expect(output).toMatch(/results\/big.json holds 17 MB, so only a sample was read/);
  }
  const { spec } = parseSpec(stdout, "draft");
  expect(Object.keys(spec.agents)).toEqual(["a", "late"]);
  expect(fits(spec.state.big.schema, JSON.parse(readFileSync(join(folder, "results/big.json"), "utf8")))).toBe(true);
});

test.each([
  [".", /has no state file, result or logged event.*fleetstate init/],
  ["absent", /absent is not a folder/],
])("there is nothing to draft from in %s", (folder, message) => {
  expect(fleetstate(workspace(), ["infer", folder])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

describe("a schema from samples", () => {
  test("requires what all have, and takes ids for a table's names", () => {
    expect(schemaOfSamples([{ a: 1, b: { "task-1": "x" } }, { a: 1.5 }])).toEqual({
      type: "object",
      required: ["a"],
      properties: { a: { type: "number" }, b: { type: "object", additionalProperties: { type: "string" } } },
    });
  });

  test("is in the subset and accepts every sample", () => {
    const wide = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 1 }), { minKeys: 50, maxKeys: 70 });
    const samples = fc.array(fc.oneof(fc.jsonValue(), wide), { minLength: 1, maxLength: 4 });
    const property = fc.property(samples, (values) => {
      const schema = schemaOfSamples(values);
      expect(subsetProblems(schema, {})).toEqual([]);
      // A value that no piece could hold is refused by any schema.
      for (const value of values) expect(valueProblems(value, schema)).toEqual(valueProblems(value, true));
    });
    fc.assert(property, { numRuns: 100 });
  });
});
