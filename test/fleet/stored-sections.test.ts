import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateAccessors } from "../../src/codegen/generate.js";
import { buildManifest } from "../../src/codegen/manifest.js";
import { HandoffsReader } from "../../src/fleet/coordination/handoffs.js";
import { KnowledgeReader } from "../../src/fleet/coordination/knowledge.js";
import { scanDrift } from "../../src/fleet/drift/scan-drift.js";
import { draftSpec } from "../../src/fleet/infer/draft-spec.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { editedText } from "../../src/spec/edits/spec-edit.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { workspace } from "../support/workspace.js";

const BASE = { specVersion: 1, name: "test", agents: { a: {}, b: {} } };

/** A fleet with these sections, after its agent `a` has done some work. */
async function after(sections: object, work: (me: any) => unknown) {
  const root = workspace({ "state-spec.json": { ...BASE, ...sections } });
  const load = (text?: string) => loadSpec(join(root, "state-spec.json"), text);
  const act = (loaded, more: (me: any) => unknown) =>
    openManifest(buildManifest(loaded.spec), { root, runId: "night" }).agent("a").run(more);
  await act(load(), work);
  return { root, load, act, manifest: buildManifest(load().spec) };
}

test("drift finds the active facts that a changed predicate does not allow, and its fixes mend that", async () => {
  const generate = [{ language: "python", out: "out" }];
  const { load } = await after({ knowledge: {}, generate }, async ({ knowledge }) => {
    const state = (subject, predicate, object) => knowledge.assert({ subject, predicate, object });
    await knowledge.retract(await state("oat", "price", "unknown"));
    await state("rye", "price", 3);
    await state("spelt", "price", "dear");
    await state("rye", "colour", "grey");
    await state("rye", "colour", "brown");
  });
  await generateAccessors(load());
  const driftOf = async (text: string) =>
    (await scanDrift(load(text))).findings.filter(({ rule }) => rule.startsWith("stored"));
  const textWith = (knowledge: object) => JSON.stringify({ ...BASE, knowledge, generate });

  for (const [knowledge, message, line] of [
    [{ predicates: { price: { schema: { type: "number" } } } }, /must be a number.*and 1 stored object breaks/, 4],
    [{ predicates: { price: {} }, onlyDeclared: true }, /^2 facts on disk have the predicate "colour"/, 5],
    [{ predicates: { colour: { values: "one" } } }, /^"colour" now holds one value, and 1 subject on disk has/, 6],
  ] as const) {
    const findings = await driftOf(textWith(knowledge));
    expect(findings).toMatchObject([{ message: expect.stringMatching(message), evidence: { line } }]);
    for (const { edits } of findings[0]!.fixes ?? []) {
      expect(await driftOf(editedText(textWith(knowledge), edits))).toEqual([]);
    }
  }
});

test("a line of facts or of an inbox that an edit has spoilt is named, and one that a kill tore is not", async () => {
  const { root, manifest } = await after({ knowledge: {}, handoffs: {} }, async (me) => {
    await me.knowledge.assert({ subject: "rye", predicate: "is", object: "a grain" });
    await me.handoff({ to: "b", directive: "Go on." });
  });
  for (const [file, reader] of [
    ["coordination/knowledge.jsonl", new KnowledgeReader(manifest, root)],
    ["coordination/handoffs/night/b.jsonl", new HandoffsReader(manifest, root, "night")],
  ] as const) {
    appendFileSync(join(root, file), '{"format":1,"op":"ass\n{"format":1,}\n');
    reader.refresh();
    expect(reader.problems).toEqual([`${file}:3: This is not JSON. Each line must be one whole object.`]);
  }
});

test("inference drafts a fleet's own statuses and phases, under which its work goes on", async () => {
  const statuses = {
    idea: { kind: "ready", next: ["baking"] },
    baking: { kind: "active", next: ["tasting", "burnt", "idea"] },
    tasting: { kind: "review", next: ["sold"] },
    sold: { kind: "done" },
    burnt: { kind: "failed" },
  };
  const states = { dawn: { next: { noon: ["a"] } }, noon: { next: { dusk: ["a"] } }, dusk: {} };
  const { root, load, act } = await after({ tasks: { statuses }, phases: { states } }, async ({ tasks, phase }) => {
    for (const id of ["rye", "oat", "spelt"]) await tasks.add({ id, description: id });
    await tasks.setStatus((await tasks.claim()).id, "tasting");
    await tasks.fail((await tasks.claim()).id, "too hot");
    await phase.to("noon");
  });
  const { spec, text } = await draftSpec(root);
  expect(spec.tasks!.statuses).toEqual({
    idea: { kind: "ready", next: ["baking"] },
    baking: { kind: "active", next: ["tasting", "burnt", "completed", "idea"] },
    tasting: { kind: "review", next: ["completed"] },
    completed: { kind: "done", next: [] },
    burnt: { kind: "failed", next: [] },
  });
  expect(spec.phases).toEqual({ states: { dawn: { next: { noon: ["*"] } }, noon: { next: {} } } });
  expect(load(text).findings).toEqual([]);
  await act(load(text), async ({ tasks, phase }) => {
    await tasks.complete((await tasks.claim()).id);
    expect((await tasks.list()).map(({ status }) => status)).toEqual(["tasting", "burnt", "completed"]);
    expect(await phase.read()).toBe("noon");
  });
});

test("inference names the records that it cannot read", async () => {
  const files = { "reviews.jsonl": '{"score":1}\r{"score":2}\r', "scores.jsonl": '{"n":1}\n{"n":NaN}\n{"n' };
  expect((await draftSpec(workspace(files))).notes).toEqual([
    expect.stringMatching(/^reviews.jsonl:1 must be mended.*CR alone/),
    expect.stringMatching(/^scores.jsonl:2 is not JSON, so it was skipped/),
  ]);
});
