import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { fleetOfSpec } from "../../src/fleet/fleet.js";
import { outlineOf } from "../../src/fleet/state/outline.js";
import { LiveMemory } from "../../src/fleet/views/memory/live-memory.js";
import { markerOf } from "../../src/fleet/views/memory/marked-text.js";
import { forget, remember } from "../../src/fleet/views/memory/memory-changes.js";
import type { ModelUse } from "../../src/fleet/views/memory/memory-view-types.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { filterOf, tagsOf } from "../../src/webview/memory/place.js";
import { FILE, lines, offline, specWith, stubEnv } from "../memory/fleet.js";
import { embeddingService, modelHub } from "../memory/servers.js";
import { workspace } from "../support/workspace.js";
import { LESSONS } from "./lessons.js";

function viewOf(collection: object = {}, files: object = {}) {
  const cache = offline();
  const root = workspace({ "state-spec.json": specWith(collection), [FILE]: LESSONS, ...files });
  const outline = outlineOf(fleetOfSpec(loadSpec(join(root, "state-spec.json"))));
  const onChange = vi.fn();
  const memory = new LiveMemory(outline, outline.manifest!, onChange);
  onTestFinished(() => memory.dispose());
  const page = (question: object = {}, use: ModelUse = "allowed") =>
    memory.page({ query: "", filter: {}, showsEnded: false, span: { from: 0, count: 50 }, ...question }, use).shown!;
  const ids = (...args: Parameters<typeof page>) => page(...args).rows.items.map(({ id }) => id);
  return { cache, root, manifest: outline.manifest!, memory, onChange, page, ids };
}
const soon = <T>(read: () => T) => expect.poll(read, { interval: 10 });

test.each([
  [{}, "hostile frankfurt e4012 story"],
  [{ showsEnded: true }, "hostile frankfurt e4012 stock story dublin"],
  [{ filter: { agent: "b" } }, "frankfurt e4012"],
  [{ filter: { run: "r1", tag: "style" }, showsEnded: true }, "stock story"],
  [{ filter: { tag: "__proto__" } }, "hostile"],
  [{ filter: filterOf({ period: "week" }, Date.now()) }, "hostile frankfurt e4012"],
  [{ filter: { before: Date.now() - 7 * 86_400_000 } }, "story"],
  [{ span: { from: 1, count: 2 }, collection: "renamed" }, "frankfurt e4012"],
])("browsing, case %#", (question, expected) => {
  expect(viewOf().ids(question).join(" ")).toBe(expected);
});

test("a range of dates takes in the whole of its last local day", () => {
  expect(filterOf({ period: "days", firstDay: "2026-03-01", lastDay: "2026-03-31" }, 0)).toMatchObject({
    after: new Date(2026, 2, 1).getTime(),
    before: new Date(2026, 3, 1).getTime(),
  });
  expect(filterOf({ period: "days", firstDay: "" }, 0)).toEqual({});
});

test("tags are typed with commas, and those of a superseded memory are kept as they are", () => {
  const draft = {
    collection: "notes",
    text: "",
    importance: 1,
    supersedes: { id: "a", text: "", tags: ["x, y", "z"] },
  };
  expect(tagsOf({ ...draft, tags: "x, y, z" })).toEqual(["x, y", "z"]);
  expect(tagsOf({ ...draft, tags: " x,,two words , x" })).toEqual(["x", "two words"]);
});

test("the list follows the file as it grows, is damaged and is replaced", async () => {
  const { root, page, ids, onChange } = viewOf();
  expect(page()).toMatchObject({ counts: { live: 4, ended: 2 }, choices: { run: [{ value: "r2", count: 3 }, {}] } });
  onChange.mockClear();
  const added = lines({ id: "bad", text: 1 }, "timeless", { text: "new", time: Date.now() });
  appendFileSync(join(root, FILE), `${added}{id: "by hand"}\n`);
  await soon(() => onChange.mock.calls.length).toBeGreaterThan(0);
  expect(ids().join(" ")).toBe("new hostile frankfurt e4012 story timeless");
  expect(page().notices).toEqual([
    expect.stringContaining("notes.jsonl:8"),
    expect.stringContaining(":11: This is not JSON"),
  ]);
  writeFileSync(join(root, FILE), lines("stock"));
  await soon(() => [ids(), page().notices]).toEqual([["stock"], []]);
});

test("a person's changes are the operator's, and a refused one writes nothing", async () => {
  const { root, manifest, memory } = viewOf();
  await expect(remember(manifest, root, "notes", { text: " ", tags: [], importance: 1 })).rejects.toThrow("limit");
  expect(readdirSync(root)).not.toContain("events.jsonl");
  const id = await remember(manifest, root, "notes", {
    text: "Paris",
    tags: ["x"],
    importance: 1,
    supersedes: "frankfurt",
  });
  expect([await forget(manifest, root, "notes", id), await forget(manifest, root, "notes", id)]).toEqual([true, false]);
  expect(memory.detail("notes", "frankfurt")).toMatchObject({
    standing: "superseded",
    supersedes: [{ id: "dublin", text: "The image server is in Dublin." }],
    ending: { agent: "(operator)", successor: { id, text: "Paris" } },
  });
  expect(memory.detail("notes", id)).toMatchObject({ standing: "forgotten", tags: ["x"], importance: 1 });
});

test.each([
  ["retries", "It was Retried, twice.", ["It was ", "Retried", ", twice."]],
  ["the cafe", "the Café", ["the ", "Café", ""]],
  ["max_tokens", "Raise max_tokens", ["Raise ", "max_tokens", ""]],
  ["東京", "私は東京へ", ["私は", "東京", "へ"]],
])("the words of %s are marked", (query, text, marked) => {
  expect(markerOf(query)(text)).toEqual(marked);
});

test("untrusted, a search calls and writes nothing; trusted, it is ranked by the model, live, and logs nothing", async () => {
  const service = await embeddingService();
  const { root, cache, memory, page, ids } = viewOf(service.settings);
  const search = { query: "image servers" };
  expect(page(search, "untrusted").listing).toBe("awaited");
  await soon(() => ids(search, "untrusted")).toEqual(["frankfurt"]);
  expect([service.requests, readdirSync(cache)]).toEqual([[], []]);

  await soon(() => ids(search)).toHaveLength(4);
  expect(memory.detail("notes", "frankfurt")!.ranking).toMatchObject({
    place: 1,
    keywords: ["image", "server"],
    parts: { similarity: expect.any(Number) },
  });
  appendFileSync(join(root, FILE), lines("image servers", { forgets: "frankfurt" }));
  await soon(() => ids(search)[0]).toBe("image servers");
  expect(ids(search)).not.toContain("frankfurt");
  await soon(() => ids({ ...search, filter: { tag: "style", after: 0 } })).toEqual(["story"]);
  expect(readdirSync(root).sort()).toEqual(["memory", "state-spec.json"]);

  service.before = (_, response) => response.writeHead(401).end();
  await soon(() => page({ query: "E4012" }).model.fallback).toMatch(/keywords alone.*401/);
  expect(ids({ query: "E4012" })).toEqual(["e4012"]);
});

test("a download is announced, shows its progress while keywords answer, and stops when it is cancelled", async () => {
  const { cache, page, ids } = viewOf({ model: "acme/small" });
  const hub = await modelHub({ "tokenizer.json": Buffer.from("{}"), "onnx/model.onnx": Buffer.alloc(1000, "x") });
  let isSending = false;
  hub.send = (bytes, response) => {
    isSending = true;
    response.on("close", () => (isSending = false)).write(bytes.subarray(0, 400));
  };
  stubEnv({ HF_HUB_OFFLINE: undefined, HF_ENDPOINT: hub.url });
  expect([page().model.needsDownload, hub.requests]).toEqual([true, []]);

  const search = { query: "story" };
  await soon(() => ids(search)).toEqual(["story"]);
  expect([page(search).model.work, isSending]).toMatchObject([{ kind: "download", total: 1000 }, true]);
  page({}, "stopped");
  await soon(() => isSending).toBe(false);
  expect(readFileSync(join(cache, "models/acme--small/onnx/model.onnx.part"))).toHaveLength(400);
});

test("recalls are counted by agent, for this memory of this collection alone", async () => {
  const recall = (agent_id: string, collection: string, ...ids: string[]) => {
    const event = { timestamp: "2026-03-01T03:00:00.000Z", agent_id, run_id: "r3", event_type: "memory_recalled" };
    return `${JSON.stringify({ ...event, payload: { collection, ids } })}\n`;
  };
  const log = [
    recall("a", "notes", "story"),
    recall("c", "notes", "story-2"),
    recall("c", "others", "story"),
    recall("b", "notes", "e4012", "story"),
    recall("a", "notes", "e4012", "stock", "story"),
  ];
  expect(await viewOf({}, { "events.jsonl": log.join("") }).memory.recalls("notes", "story")).toMatchObject({
    total: 3,
    agents: [
      { value: "a", count: 2 },
      { value: "b", count: 1 },
    ],
    latest: [{ agent: "a", place: 3, line: 5 }, { agent: "b", place: 2 }, { place: 1 }],
  });
});
