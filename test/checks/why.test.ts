import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { subjectsOf } from "../../src/cli/diagnosis/subjects-of.js";
import { explain } from "../../src/fleet/diagnosis/explain.js";
import { parsePoint } from "../../src/fleet/past/point.js";
import { questionAt } from "../../src/fleet/past/question-at.js";
import type { Question, WhyGraph } from "../../src/history/why/why-graph.js";
import { fleetWith, owned, shared } from "../runtime/open-fleet.js";
import { folderWith, type Line } from "./logs.js";

const ask = (root: string, target: string, more: Partial<Question> = {}) =>
  explain(subjectsOf(root, {})[0], { target, ...more });

/** Each step with what it was made from, and a star on the first suspect. */
function outline({ steps, suspect }: WhyGraph): string[] {
  const name = (id: number) =>
    `${steps[id].piece ?? steps[id].file}${steps[id].rev === undefined ? "" : `@${steps[id].rev}`}`;
  return steps.map(({ id, agent = "nobody", inputs }) =>
    [`${suspect?.step === id ? "*" : ""}${name(id)} by ${agent}`, ...inputs.map(({ step }) => name(step))].join(" < "),
  );
}

const PIECES = {
  source: owned("source.json"),
  late: owned("late.json"),
  draft: owned("draft.json", { writers: ["b"], lifetime: "run" }),
  final: owned("final/{name}.json"),
  n: shared("state.json", { key: "n", initial: 0 }),
  m: shared("state.json", { key: "m", initial: 0 }),
};

test("it follows the revisions that were read, and only reads that came before the write", async () => {
  const { root, start } = fleetWith(PIECES);
  const [a, b] = [await start("a"), await start("b")];
  await a.state.source.write(1, { status: "partial", note: "rate limited" });
  await a.state.late.write(1);
  await b.state.source.read({ allowPartial: true });
  await b.state.draft.write("");
  await b.state.late.read();
  await a.state.source.write(2);
  const publisher = await start("a");
  await publisher.state.draft.read();
  await publisher.state.final.at("one").write("");
  await a.state.final.at("two").write("");

  const graph = await ask(root, "final", { name: "one" });
  expect(outline(graph)).toEqual(["final@1 by a < draft@1", "draft@1 by b < source@1", "*source@1 by a"]);
  expect(graph.suspect?.message).toMatch(/^a wrote source.json as partial at .* \(rate limited\)\.$/);
  expect(outline(await ask(root, "source.json"))).toEqual(["source@2 by a"]);
  expect(outline(await ask(root, "source", { rev: 1 }))).toEqual(["*source@1 by a"]);
});

test("an update builds on its own key's last revision, and a failure there is not suspect", async () => {
  const { root, start } = fleetWith(PIECES);
  const [a, b] = [await start("a"), await start("b")];
  await a.state.n.update(() => 1);
  await a.fail(new Error("boom"));
  await b.state.n.update(() => 2);
  await b.state.m.update(() => 1);
  expect(outline(await ask(root, "state.json", { key: "n" }))).toEqual(["n@2 by b < n@1", "n@1 by a"]);
});

test("after a reset it tells of the value before, and a run picks its own", async () => {
  const { root, start, open } = fleetWith(PIECES);
  for (const id of ["one", "two", "three"]) {
    await open().startRun({ id });
    if (id !== "three") await (await start("b", open())).state.draft.write(id);
  }
  expect(await ask(root, "draft")).toMatchObject({
    steps: [{ run: "two" }],
    notes: [expect.stringContaining("Run three has since reset it")],
  });
  expect(await ask(root, "draft", { run: "one" })).toMatchObject({ steps: [{ run: "one" }], notes: [] });
});

const CHAIN: Line[] = [
  "a started",
  ["a reads", "brief.json"],
  ["a writes", "research.json"],
  ["a failed", { error: "429" }],
  ["b reads", "research.json"],
  ["b completed", { result: "article.md" }],
];
const CHAIN_OUTLINE = ["article.md by b < research.json", "*research.json by a < brief.json", "brief.json by nobody"];

test("a hand-written log is followed by the order of its lines, and says so", async () => {
  const graph = await ask(folderWith(CHAIN), "article.md");
  expect(outline(graph)).toEqual(CHAIN_OUTLINE);
  expect(graph.suspect?.message).toBe("a failed at 03:00:03 (429), after writing research.json.");
  expect(graph.steps[0].inputs[0].inferred).toBe(true);
});

async function askAt(root: string, target: string, point: string) {
  const [subject] = subjectsOf(root, {});
  return explain(subject, await questionAt(subject, { target }, parsePoint(point)!));
}

test("at a point, it tells of the write that left the value which state gives there", async () => {
  const { root, start, events } = fleetWith({
    ...PIECES,
    notes: shared("notes.jsonl", { concurrency: "append-only" }),
    secret: shared("secret.json", { history: "hashes" }),
  });
  for (const agent of ["a", "b"]) {
    const { state } = await start(agent);
    for (const piece of ["n", "m", "secret"]) await state[piece].update(() => agent);
    await state.notes.append(agent);
  }
  const writerAt = async (piece: string, point: string) => (await askAt(root, piece, point)).steps[0].agent;
  const firstAppend = `event:${events("state_appended")[0].event_id}`;
  for (const piece of ["n", "secret", "notes"]) {
    const writers = await Promise.all(
      ["1", "before:b", firstAppend, "2999-01-01"].map((point) => writerAt(piece, point)),
    );
    expect(writers, piece).toEqual(["a", "a", "a", "b"]);
  }
  expect(outline(await askAt(root, "n", "2"))).toEqual(["n@1 by a"]);
  await expect(askAt(root, "m", "1")).rejects.toThrow("no write of m by revision 1");
});

test("a hand-written log is asked by time", async () => {
  const root = folderWith([
    ["a writes", "f.md"],
    ["b writes", "f.md"],
  ]);
  expect(outline(await askAt(root, "f.md", "2020-03-01T03:00:00.5Z"))).toEqual(["f.md by a"]);
  await expect(askAt(root, "f.md", "2020-02-01")).rejects.toThrow("no write of f.md (by 2020-02-01T00:00:00.000Z)");
  await expect(askAt(root, "f.md", "before:b")).rejects.toThrow("ask by its revision, a time or run:ID");
});

test("an old value is traced in full, however much has been written since", async () => {
  const graph = await ask(folderWith([...CHAIN, ...Array(60_000).fill(["c writes", "other.json"])]), "article.md");
  expect(outline(graph)).toEqual(CHAIN_OUTLINE);
}, 60_000);

test("a long chain is cut, and says that it goes on", async () => {
  const lines = Array.from({ length: 100 }, (_, n): Line[] => [
    [`w${n} reads`, `${n}.md`],
    [`w${n} writes`, `${n + 1}.md`],
  ]);
  const { steps, notes } = await ask(folderWith(lines.flat()), "100.md");
  expect(steps).toHaveLength(60);
  expect(steps.at(-1)?.truncated).toBe(true);
  expect(notes).toEqual([expect.stringContaining("goes further back")]);
});

test("it does not pass off the last logged write as the value, once the file has moved on", async () => {
  const { root, start } = fleetWith(PIECES);
  const a = await start("a");
  await a.state.source.write(1);
  await a.state.late.write(1);
  await a.state.n.update(() => 1);
  const logged = readFileSync(join(root, "events.jsonl"));
  await a.state.source.write(2);
  await a.state.m.update(() => 1);
  writeFileSync(join(root, "events.jsonl"), logged);
  writeFileSync(join(root, "late.json"), "5");

  const suspectOf = async (target: string, more = {}) => (await ask(root, target, more)).suspect?.message;
  expect(await suspectOf("source")).toContain("source.json is at revision 2, which the log lacks");
  expect(await suspectOf("late")).toContain("late.json has since been changed outside the accessors");
  expect([await suspectOf("n"), await suspectOf("late", { rev: 1 })]).toEqual([undefined, undefined]);
});

test("a rollback leads to the revision that it restored", async () => {
  const { root, start } = fleetWith(PIECES);
  const [a, b] = [await start("a"), await start("b")];
  await a.state.source.write(1, { status: "partial" });
  await b.state.source.read({ allowPartial: true });
  await b.state.draft.write("first");
  const later = await start("b");
  await later.state.draft.write("second");
  await later.state.draft.rollback(1);
  expect(outline(await ask(root, "draft"))).toEqual([
    "draft@3 by b < draft@1",
    "draft@1 by b < source@1",
    "*source@1 by a",
  ]);
});
