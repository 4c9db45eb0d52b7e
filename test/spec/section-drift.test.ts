import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { generateAccessors } from "../../src/codegen/generate.js";
import { buildManifest } from "../../src/codegen/manifest.js";
import { scanDrift } from "../../src/fleet/drift/scan-drift.js";
import { draftSpec } from "../../src/fleet/infer/draft-spec.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { editedText } from "../../src/spec/edits/spec-edit.js";
import { DEFAULT_PHASES } from "../../src/spec/sections/phases.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { createFolder, removeFolder } from "../support/workspace.js";

const STATUSES = {
  open: { kind: "ready", next: ["taken"] },
  taken: { kind: "active", next: ["checking", "done", "open"] },
  checking: { kind: "review", next: ["done"] },
  done: { kind: "done" },
};
const SPEC = {
  specVersion: 1,
  name: "test",
  agents: { a: {}, b: {} },
  memory: { lessons: { writers: ["a"], readers: ["a"] } },
  tasks: { statuses: STATUSES },
  knowledge: { file: "facts.jsonl" },
  phases: { lifetime: "persistent" },
  handoffs: {},
  generate: [{ language: "typescript", out: "generated" }],
};

let folder: string;
const load = (text: string) => loadSpec(join(folder, "state-spec.json"), text);

beforeAll(async () => {
  folder = createFolder({ "state-spec.json": SPEC });
  const loaded = load(JSON.stringify(SPEC));
  await generateAccessors(loaded);
  const fleet: any = openManifest(buildManifest(loaded.spec), { root: folder, runId: "night" });
  await fleet.agent("a").run(async (me) => {
    for (const id of ["one", "two"]) {
      await me.tasks.add({ id, description: id });
      await me.tasks.claim(id);
      await me.tasks.setStatus(id, "checking");
    }
    await me.knowledge.assert({ subject: "rye", predicate: "is", object: "a grain" });
    await me.phase.to("executing");
    await me.handoff({ to: "b", directive: "Go on." });
    await me.memory.lessons.remember("Rye needs a sour.");
  });
});
afterAll(() => removeFolder(folder));

/** The findings, having checked that each fix leaves a valid spec without its finding. */
async function driftOf(changes: object): Promise<string[]> {
  const text = JSON.stringify({ ...SPEC, ...changes });
  const findings = (await scanDrift(load(text))).findings.filter(({ rule }) => !rule.includes("accessors"));
  for (const { message, fixes = [] } of findings) {
    const mended = load(editedText(text, fixes[0]!.edits));
    expect(mended.findings.filter(({ severity }) => severity === "error")).toEqual([]);
    expect((await scanDrift(mended)).findings.map((finding) => finding.message)).not.toContain(message);
  }
  return findings.map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`);
}

test("the sections' files and events are not undeclared state", async () => {
  expect(await scanDrift(load(JSON.stringify(SPEC)))).toEqual({ findings: [], notes: [] });
});

test.each<[string, object, RegExp[]]>([
  ["a status is removed", { tasks: {} }, [/^warning stored-stranded: 2 tasks on disk have the status "checking"/]],
  [
    "a phase is removed",
    { phases: { lifetime: "persistent", states: { complete: DEFAULT_PHASES.complete } } },
    [/^error stored-stranded: The fleet stopped in the phase "executing"/],
  ],
  ["a receiver is renamed", { agents: { a: {}, c: {} } }, [/^warning stored-stranded: .* 1 open handoff for "b"/]],
  ["the graph moves", { knowledge: {} }, [/^warning piece-moved: "knowledge" has moved.* facts.jsonl/]],
  ["the phase gets another lifetime", { phases: {} }, [/^warning piece-moved: "phases" .* coordination\/phase.json/]],
  ["the board is switched off", { tasks: undefined }, [/^warning undeclared-section: .* "tasks".* 3 files like/]],
  [
    "a collection is renamed",
    { memory: { notes: { writers: ["a"] } } },
    [/^warning undeclared-section: .* "memory.lessons".* memory\/lessons.jsonl/],
  ],
])("%s", async (_name, changes, expected) => {
  expect(await driftOf(changes)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test("inference drafts the sections, and no piece or event type for what they keep", async () => {
  const { spec, text } = await draftSpec(folder);
  const { knowledge, phases, handoffs } = SPEC;
  expect(spec).toMatchObject({ memory: { lessons: { writers: ["a"] } }, knowledge, phases, handoffs });
  expect([spec.state, spec.events]).toEqual([{}, { file: "events.jsonl" }]);
  expect(Object.keys(spec.tasks!.statuses!)).toEqual(["open", "taken", "checking", "completed"]);
  expect(load(text).findings).toEqual([]);
});
