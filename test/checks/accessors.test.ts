import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fleetWith, owned, shared } from "../runtime/open-fleet.js";
import type { Files } from "../support/workspace.js";
import { findingsIn, handWritten, rulesIn } from "./logs.js";

const PIECES = {
  f: owned("f.json", { lifetime: "run" }),
  out: owned("out.json", { writers: ["b"] }),
  n: shared("state.json", { key: "n", initial: 0 }),
  phase: shared("state.json", { key: "phase", initial: "" }),
  v: shared("v.json", { concurrency: "versioned", initial: 0 }),
  brief: { file: "brief.json", concurrency: "read-only" },
};

async function scene(files: Files = {}, rest = {}) {
  const fleet = fleetWith(PIECES, files, rest);
  const [a, b] = [await fleet.start("a"), await fleet.start("b")];
  const messages = async () =>
    (await findingsIn(fleet.root)).map(({ rule, message }) => `${rule}: ${message.replace(/[\d:]{8}/g, "T")}`);
  return { ...fleet, a, b, messages };
}

test("a partial read is one sentence, with the events that prove it", async () => {
  const { a, b, root, messages, text } = await scene();
  await a.state.f.write(1, { status: "partial", note: "rate limited" });
  await b.state.f.read({ allowPartial: true });
  expect(await messages()).toEqual(["partial-read: b read f.json at T, after a wrote it as partial (rate limited)."]);
  const [{ evidence, inferred }] = await findingsIn(root);
  const lines = text("events.jsonl").split("\n");
  expect(evidence.map(({ line }) => JSON.parse(lines[line - 1]).event_type)).toEqual(["state_written", "state_read"]);
  expect(inferred).toBe(false);
});

test("a read that the accessors refused is no partial read", async () => {
  const { a, b, messages } = await scene();
  await a.state.f.write(1, { status: "partial" });
  await expect(b.state.f.read()).rejects.toThrow();
  expect(await messages()).toEqual([]);
});

test("a mark reaches the readers of that value, and not those of an earlier one", async () => {
  const { a, b, messages, start } = await scene();
  await a.state.f.write(1);
  await b.state.f.read();
  await b.complete();
  await a.state.f.write(2);
  await a.state.f.mark("partial");
  expect(await messages()).toEqual([]);

  await a.state.f.mark("complete");
  await (await start("b")).state.f.read();
  await a.state.f.mark("complete", "checked");
  await a.state.f.mark("partial", "sources were cut");
  expect(await messages()).toEqual([
    "partial-read: b read f.json at T, before a marked it as partial (sources were cut).",
  ]);
});

test("a failure reaches the readers of its results, and not those of shared pieces", async () => {
  const { a, b, messages } = await scene();
  await a.state.f.write(1);
  await a.state.n.update(() => 1);
  await b.state.f.read();
  await b.state.n.read();
  await a.fail(new Error("429"));
  expect(await messages()).toEqual([
    expect.stringContaining("b read f.json at T, but a, who wrote it, failed at T (429); inferred"),
  ]);
});

test("an input that changed is stale once its reader ends without another look", async () => {
  const { a, b, messages, start } = await scene();
  const watcher = await start("b");
  await a.state.f.write(1);
  await Promise.all([b.state.f.read(), watcher.state.f.read()]);
  await a.state.f.write(2);
  await watcher.state.f.read();
  await watcher.complete();
  expect(await messages()).toEqual([]);
  await b.complete();
  expect(await messages()).toEqual(["stale-read: b read f.json at T, and was still working when a changed it at T."]);
});

test("a new run's reset, and a look at an earlier run's value, are not stale reads", async () => {
  const { open, start, root } = fleetWith(PIECES);
  const fleet = open();
  await fleet.startRun({ id: "one" });
  await (await start("a", fleet)).state.f.write(1);
  const slow = await start("b", open());
  await slow.state.f.read();
  await fleet.startRun({ id: "two" });
  const [a, b] = [await start("a", fleet), await start("b", fleet)];
  await b.state.f.inRun("one").read();
  await a.state.f.write(2);
  await Promise.all([slow.complete(), b.complete()]);
  expect(await rulesIn(root)).toEqual([]);
});

test("two invocations of a role lose an update by write, but not by update or with a version", async () => {
  const { a, messages, start } = await scene();
  const twin = await start("a");
  await a.state.f.write(1);
  await twin.state.f.update((n: number) => n + 1);
  await a.state.f.write(3, { ifVersion: (await a.state.f.readVersioned()).version });
  const { version } = await a.state.v.write(1, { ifVersion: 0 });
  await twin.state.v.write(2, { ifVersion: version });
  expect(await messages()).toEqual([]);
  await twin.state.f.write(4);
  expect(await messages()).toEqual([
    expect.stringMatching(/^lost-update: a wrote f.json at T over what another a had written/),
  ]);
});

test("an outside edit is found on disk, and once only after the accessors record it", async () => {
  const { a, b, messages, path } = await scene();
  await a.state.f.write(1);
  writeFileSync(path("f.json"), "2");
  expect(await messages()).toEqual(["outside-write: f.json was edited outside the accessors, after a wrote it at T."]);
  await b.state.f.read();
  expect(await messages()).toEqual([expect.stringMatching(/^outside-write: f.json was found edited/)]);
  await b.state.out.write(1);
  rmSync(path("out.json"));
  expect(await messages()).toContainEqual(expect.stringMatching(/^outside-write: out.json was deleted/));
});

test("a file that came first, a lost head and an external agent are no outside writes", async () => {
  const agents = { a: {}, b: { external: true } };
  const { a, messages, path } = await scene({ "f.json": "0", "brief.json": "1", "out.json": "1" }, { agents });
  await a.state.brief.read();
  await a.state.f.update((n: number) => n + 1);
  rmSync(path(".f.json.head"));
  await a.state.f.update((n: number) => n + 1);
  await a.state.out.read();
  writeFileSync(path("out.json"), "2");
  expect(await messages()).toEqual([]);
  await a.state.out.read();
  expect(await messages()).toEqual([]);
});

test("a read-only piece may change between runs, and not within one", async () => {
  const { open, start, root, path } = fleetWith(PIECES, { "brief.json": "1" });
  await (await start("a", open("one"))).state.brief.read();
  writeFileSync(path("brief.json"), "2");
  await (await start("a", open("two"))).state.brief.read();
  expect(await rulesIn(root)).toEqual([]);
  writeFileSync(path("brief.json"), "3");
  await (await start("b", open("two"))).state.brief.read();
  expect(await rulesIn(root)).toEqual(["outside-write"]);
});

test("what an external agent logs as partial stays so when the accessors record its edit", async () => {
  const { b, messages, path } = await scene({ "f.json": "1" }, { agents: { a: { external: true }, b: {} } });
  appendFileSync(path("events.jsonl"), handWritten([["a@default#own writes", { file: "f.json", status: "partial" }]]));
  await b.state.f.read();
  expect(await messages()).toEqual([
    expect.stringMatching(/^partial-read: b read f.json at T, after a wrote it as partial/),
  ]);
});

test("a key loops although the rest of its file moves on", async () => {
  const { a, b, messages } = await scene();
  for (let turn = 0; turn < 8; turn++) {
    await (turn % 2 ? a : b).state.phase.update(() => (turn % 2 ? "draft" : "review"));
    await a.state.n.update((n: number) => n + 1);
  }
  expect(await messages()).toEqual([expect.stringMatching(/^state-loop: phase in state.json keeps returning/)]);
});

test("an event that stands twice counts once", async () => {
  const { a, b, root, path } = await scene();
  await a.state.f.write(1, { status: "partial" });
  await b.state.f.read({ allowPartial: true });
  await Promise.all([a.complete(), b.complete()]);
  appendFileSync(path("events.jsonl"), readFileSync(path("events.jsonl")));
  expect(await findingsIn(root)).toMatchObject([{ rule: "partial-read", count: 1 }]);
});

test("the accessors' events mean the same when their keys come in another order", async () => {
  const { a, b, root, path, events, start } = await scene();
  await a.state.f.write({ text: 'é "\\' }, { status: "partial", note: 'a "quoted" note' });
  await b.state.f.read({ allowPartial: true });
  await (await start("a")).state.f.write(2);
  await Promise.all([a.complete(), b.complete()]);
  const said = async () => (await findingsIn(root)).map(({ message, line }) => [message, line]);
  const asWritten = await said();
  expect(asWritten).toHaveLength(3);
  const reversed = events().map((event) => JSON.stringify(Object.fromEntries(Object.entries(event).reverse())));
  writeFileSync(path("events.jsonl"), `${reversed.join("\n")}\n`);
  expect(await said()).toEqual(asWritten);
});

test("a record that was appended by hand is found, and one whose writer was cut short before logging it is not", async () => {
  const { start, open, root, path, text } = fleetWith(
    { notes: shared("notes.jsonl", { concurrency: "append-only" }) },
    { "notes.jsonl": "0" },
  );
  const note = (value: number) =>
    open()
      .agent("a")
      .run((me: any) => me.state.notes.append(value));
  const outside = async () => (await findingsIn(root)).filter(({ rule }) => rule === "outside-write");
  await note(1);
  appendFileSync(path("notes.jsonl"), '\n{"torn');
  await note(2);
  const cutShort = await start("b");
  appendFileSync(path("notes.jsonl"), "3\n");
  await note(4);
  expect(await outside()).toEqual([]);

  await cutShort.state.notes.append(5);
  expect(await outside()).toMatchObject([
    { line: 6, count: 1, message: expect.stringContaining("Line 6 of notes.jsonl was appended") },
  ]);
  await cutShort.complete();
  appendFileSync(path("notes.jsonl"), "6");
  expect(await outside()).toMatchObject([{ count: 2, repeats: [{ line: 9 }] }]);
  writeFileSync(path("notes.jsonl"), text("notes.jsonl").slice(0, 4));
  expect(await outside()).toMatchObject([{ message: expect.stringContaining("notes.jsonl was edited") }]);
});

test("every event of a declared type is held to its schema, however like the last it looks", async () => {
  const schema = {
    type: "object",
    required: ["tool"],
    properties: { tool: { type: "string" }, ms: { type: "integer" }, mode: { enum: ["x"] } },
  };
  const { root, path } = fleetWith({}, {}, { events: { types: { called: { schema } } } });
  const fitting = { tool: "t", ms: -1, mode: "x", more: "y" };
  const payloads = [
    fitting,
    fitting,
    { ...fitting, ms: 1.5 },
    { ...fitting, mode: "y" },
    { ...fitting, tool: 1 },
    { ms: 1 },
    fitting,
  ];
  writeFileSync(path("events.jsonl"), handWritten(payloads.map((payload) => ["a called", payload])));
  expect(await findingsIn(root)).toMatchObject([{ rule: "schema", line: 3, count: 4 }]);
});

test("a rollback by an agent with mayRollback is no finding", async () => {
  const agents = { a: {}, boss: { mayRollback: true } };
  const { open, root } = fleetWith({ draft: owned("draft.json") }, {}, { agents });
  const as = (agent: string, work: (me: any) => Promise<any>) => open().agent(agent).run(work);
  await as("a", (me) => me.state.draft.write(1));
  const { restored } = await as("boss", (me) => me.rollbackBefore({ agent: "a" }));
  expect([restored.length, await rulesIn(root)]).toEqual([1, []]);
});
