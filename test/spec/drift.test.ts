import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildManifest } from "../../src/codegen/manifest.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { checkStateText, findDrift } from "../../src/fleet/drift/find-drift.js";
import { scanDrift } from "../../src/fleet/drift/scan-drift.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { editedText, type SpecEdit } from "../../src/spec/edits/spec-edit.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { fleetstate } from "../support/cli.js";
import { type Files, workspace, writeFiles } from "../support/workspace.js";

const SPEC = `{
  "specVersion": 1,
  "name": "test",
  "agents": { "researcher": {}, "writer": {} },
  "state": {
    "research": {
      "file": "results/research.json",
      "writers": ["researcher"],
      "readers": ["researcher"],
      "concurrency": "single-writer",
      "schema": { "properties": { "findings": { "items": { "$ref": "#/$defs/Finding" } } } }
    },
    "progress": { "file": "state.json", "key": "progress", "writers": ["*"], "concurrency": "locked", "schema": { "type": "string" } },
    "reviews": { "file": "reviews.jsonl", "writers": ["writer"], "concurrency": "append-only", "schema": { "enum": ["good"] } },
    "notes": { "file": "notes/{name}.md", "format": "text", "writers": ["writer"], "concurrency": "single-writer" }
  },
  "events": { "types": { "tool_called": { "schema": { "properties": { "tool": { "type": "string" } } } } } },
  "$defs": {
    "Finding": { "required": ["claim"], "properties": { "claim": { "type": "string" } } }
  },
  "generate": [{ "language": "typescript", "out": "generated" }]
}
`;
const set = (path: string, value): SpecEdit => ({ op: "set", path: path.split("."), value });
const event = (agent_id, event_type, payload) =>
  `${JSON.stringify({ timestamp: "2026-03-01T03:00:00Z", agent_id, event_type, payload })}\n`;
const specIn = (folder, text = SPEC) => loadSpec(join(folder, "state-spec.json"), text);

/** A fleet that has been generated, and has run through the real runtime. */
async function usedFleet(): Promise<string> {
  const folder = workspace({ "state-spec.json": SPEC });
  await generateAccessors(specIn(folder));
  const fleet: any = openManifest(buildManifest(specIn(folder).spec), { root: folder });
  await fleet.agent("researcher").run(async (me) => {
    await me.state.research.write({ findings: [{ claim: "a", source: "x" }] });
    await me.state.research.write({ findings: [{ claim: "a" }] });
    await me.state.research.write({
      findings: [{ claim: "a" }, { claim: "b", source: "x" }, { claim: "c" }, { claim: "d" }],
    });
    await me.state.progress.update(() => "done");
    await me.events.emit("tool_called", { tool: "search" });
  });
  await fleet.agent("writer").run((me) => me.state.notes.at("a").write("a note"));
  return folder;
}

/** The findings as `rule: message`, having checked that each fix leaves a valid spec without its finding. */
async function driftOf(folder: string, text = SPEC): Promise<string[]> {
  const { findings } = await scanDrift(specIn(folder, text));
  for (const { message, fixes = [] } of findings) {
    for (const { edits } of fixes) {
      const mended = specIn(folder, editedText(text, edits));
      expect(mended.findings.filter(({ severity }) => severity === "error")).toEqual([]);
      expect((await scanDrift(mended)).findings.map((finding) => finding.message)).not.toContain(message);
    }
  }
  return findings.map(({ rule, message, fixes }) => `${rule}: ${message} [${fixes?.[0].title ?? ""}]`);
}

const matching = (patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

describe("a changed spec", () => {
  test.each<[string, SpecEdit[], RegExp[]]>([
    [
      "a field becomes required",
      [set("$defs.Finding.required", ["claim", "source"])],
      [
        /^history-misfit: .* 2 of the last 3 revisions of "research" .* In revision 3, findings\[0\].source is required/,
        /^stored-misfit: "source" is now required, and 3 stored findings lack it.*\[Make "source" optional\]/,
      ],
    ],
    [
      "an object is closed",
      [set("$defs.Finding.additionalProperties", false)],
      [
        /^history-misfit/,
        /"source" is no longer allowed.*1 of the stored findings has it.*\[Add "source" to the schema\]/,
      ],
    ],
    [
      "a type changes",
      [set("state.progress.schema.type", "integer")],
      [
        /The value must now be an integer, not a string, and 1 stored value breaks that.*\[Allow integer or string\]/,
        /^history-misfit/,
      ],
    ],
    [
      "an event changes shape",
      [set("events.types.tool_called.schema.required", ["ms"])],
      [
        /^event-version: "tool_called" changed shape and kept its version.*1 logged event lacks it.*\[Raise its version to 2\]/,
      ],
    ],
    [
      "an event changes shape and version",
      [set("events.types.tool_called", { version: 2, schema: { required: ["ms"] } })],
      [],
    ],
    ["an event is only described", [set("events.types.tool_called.schema.description", "A call.")], []],
    [
      "a file moves",
      [set("state.research.file", "research.json")],
      [/^piece-moved: .*still in results\/research.json/],
    ],
    ["a collection moves", [set("state.notes.file", "memos/{name}.md")], [/^piece-moved: .*still in notes\/a.md/]],
    ["a key moves", [set("state.progress.key", "status")], [/^piece-moved: .*the key "progress" of state.json/]],
    ["an unwritten file moves", [set("state.reviews.file", "other.jsonl")], []],
    ["the root moves", [set("root", "state")], [/^piece-moved: The root has moved/]],
    ["the log moves", [set("events.file", "log.jsonl")], [/^piece-moved: The log has moved/]],
    ["a piece is renamed", [{ op: "rename", path: ["state", "progress"], name: "status" }], []],
    ["a piece is removed", [{ op: "remove", path: ["state", "notes"] }], [/^undeclared-file: notes\/a.md/]],
    ["a piece is reset", [set("state.research.lifetime", "run")], [/^piece-reset: "research" was persistent/]],
    ["history stops keeping values", [set("state.research.history", "hashes")], [/^history-remains: .* 3 revisions/]],
  ])("%s", async (_name, edits, expected) => {
    const found = await driftOf(await usedFleet(), editedText(SPEC, edits));
    const others = found.filter((finding) => !finding.startsWith("accessors-outdated"));
    expect(others).toEqual(matching(expected));
    expect(found).toHaveLength(others.length + 1);
  });

  test("that is unchanged, or changed only in its comments, has no drift", async () => {
    expect(await driftOf(await usedFleet(), `// A comment.\n${SPEC}`)).toEqual([]);
  });
});

describe("what is on disk and not in the spec", () => {
  test.each<[string, Files, RegExp[]]>([
    ["nothing", { "package.json": {}, "src/data.json": {}, "state.json.lock": "1" }, []],
    [
      "files",
      {
        "results/page-1.json": { a: 1 },
        "results/page-2.json": { a: 2 },
        "events.jsonl": event("writer", "state_written", { file: "results/page-1.json" }),
      },
      [/^undeclared-file: results\/page-\{name\}.json \(2 files\).*\[Add to spec as the piece "page"\]/],
    ],
    [
      "a key",
      { "state.json": { progress: "", costs: { usd: 1 } } },
      [/^undeclared-key: The key "costs" of state.json/],
    ],
    [
      "a writer",
      { "events.jsonl": event("critic", "state_written", { file: "results/research.json" }).repeat(2) },
      [
        /^undeclared-agent: "critic" has 2 events/,
        /^undeclared-writer: The log shows 2 writes of "research" by "critic"/,
      ],
    ],
    [
      "a reader",
      { "events.jsonl": event("writer", "state_read", { file: "results/research.json" }) },
      [/^undeclared-reader/],
    ],
    [
      "an event type",
      { "events.jsonl": event("writer", "retried", { n: 1 }) },
      [/^undeclared-event: .*1 event of the type "retried"/],
    ],
    [
      "an event of another shape",
      { "events.jsonl": event("writer", "tool_called", { tool: 1 }) },
      [/^event-version: .*another shape in the log/],
    ],
    [
      "more misfits than the validator lists",
      { "results/research.json": { findings: Array(45).fill({}) } },
      [/^stored-misfit: "claim" is required, and 45 stored findings lack it/],
    ],
    [
      "records",
      { "reviews.jsonl": '"good"\r\n"bad"\r\n"to' },
      [/must be "good", and 1 stored record breaks that.*\[Allow the stored values too\]/],
    ],
    [
      "an Infinity from Python",
      { "events.jsonl": event("writer", "tool_called", { tool: "" }).replace('""', "Infinity") },
      [],
    ],
    ["a broken file", { "state.json": '{\n"progress": ' }, [/^stored-unreadable: .*state.json:2/]],
  ])("%s", async (_name, files, expected) => {
    expect(await driftOf(workspace(files))).toEqual(matching(expected));
  });
});

test("the command line reports at the spec's line, names the stored place, fails on an error and writes nothing", async () => {
  const folder = await usedFleet();
  expect(fleetstate(folder, ["drift"])).toMatchObject({
    status: 0,
    stdout: "state-spec.json agrees with what is on disk.\n",
  });
  writeFiles(folder, { "state-spec.json": SPEC.replace('["claim"]', '["claim", "source"]') });
  const before = readdirSync(folder, { recursive: true });

  const { status, stdout } = fleetstate(folder, ["drift", "--json"]);
  expect(status).toBe(1);
  const misfit = JSON.parse(stdout).findings.find(({ rule }) => rule === "stored-misfit");
  expect(misfit).toMatchObject({
    line: 19,
    severity: "error",
    message: expect.stringMatching(/See results.research.json:3/),
  });
  expect(fleetstate(folder, ["validate"]).status).toBe(0);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});

test("a scan runs in a worker, which can be ended even inside a pattern that never finishes", async () => {
  const folder = workspace({ "state.json": { progress: `${"a".repeat(64)}!`, other: 1 } });
  expect((await findDrift(specIn(folder))).findings).toMatchObject([{ rule: "undeclared-key" }]);
  const endless = specIn(folder, editedText(SPEC, [set("state.progress.schema.pattern", "^(a+)+$")]));
  await expect(findDrift(endless, AbortSignal.timeout(500))).rejects.toThrow(/abort/i);
});

test.each([
  [
    "results/research.json",
    '{ "findings": [\n{ "claim": 1 },\n{} ] }',
    ["2:12 findings[0].claim must be", "3:1 findings[1].claim is required"],
  ],
  ["state.json", '{ "other": 1,\r\n"progress": 2 }', ["2:13 must be a string"]],
  ["state.json", '{ "other": 1 }', []],
  ["state.json", "[]", ["1:1 must hold an object"]],
  ["reviews.jsonl", '"good"\n\n"bad"\n{"to', ['3:1 must be "good"', "4:5 skip or refuse this line"]],
  ["other.json", "{", []],
])("the text of %s is checked against its pieces: %j", async (file, text, expected) => {
  const folder = workspace();
  const findings = await checkStateText(specIn(folder), join(folder, file), text);
  expect(findings.map(({ line, column }) => `${line}:${column}`)).toEqual(expected.map((each) => each.split(" ")[0]));
  for (const [index, each] of expected.entries()) expect(findings[index].message).toContain(each.replace(/^\S+ /, ""));
});
