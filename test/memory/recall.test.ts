import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { chunksOf, MAX_CHUNK_BYTES } from "../../src/memory/search/chunks.js";
import { writeFiles } from "../support/workspace.js";
import { daysAgo, FILE, lines, memoryFleet, offline } from "./fleet.js";
import { embeddingService } from "./servers.js";

beforeEach(() => void offline());

test("a score is the product of its parts, which follow age and importance", async () => {
  const text = "rotate the keys";
  const records = [
    { id: "ancient", text, time: daysAgo(9000) },
    { id: "month", text, time: daysAgo(30) },
    { id: "minor", text, time: daysAgo(0), importance: 0 },
    { id: "major", text, time: daysAgo(30), importance: 1 },
    { id: "future", text, time: daysAgo(-500), importance: 0.6 },
  ];
  const { settings } = await embeddingService();
  const { recall, root } = memoryFleet({ ...settings, halfLifeDays: 30 }, { files: { [FILE]: lines(...records) } });
  const { results } = await recall(text);
  expect(results.map(({ id, parts }) => [id, parts.recency.toFixed(3), parts.importance])).toEqual([
    ["future", "1.000", 1.04],
    ["major", "0.833", 1.2],
    ["month", "0.833", 1],
    ["minor", "1.000", 0.8],
    ["ancient", "0.667", 1],
  ]);
  for (const { score, parts } of results) {
    expect(parts.similarity).toBeCloseTo(1, 5);
    expect(parts.relevance).toBeCloseTo(0.75 + 0.25 * parts.keyword, 5);
    expect(score).toBeCloseTo(parts.relevance * parts.recency * parts.importance, 5);
  }
  expect(readdirSync(root).sort()).toEqual(["memory", "state-spec.json"]);
});

test("filters apply before the limit, and a budget of tokens is kept", async () => {
  const crowd = Array.from({ length: 300 }, (_, index) => ({ id: `${index}`, text: "cache", agent: "a", run: "r1" }));
  const [early, late] = [
    "cache warm-up is slow in March",
    "the cache is cold, so the first call of each day takes long",
  ];
  const file = lines(
    { text: early, agent: "b", run: "r2", time: "2026-03-01T00:00:00.000Z", tags: ["x", "y"] },
    { text: late, agent: "b", run: "r3", time: "2026-04-01T00:00:00.000Z", tags: ["x"] },
    ...crowd,
  );
  const { texts, recall, engine } = memoryFleet({}, { files: { [FILE]: file } });
  expect(await texts("cache")).toEqual(Array(5).fill("cache"));
  expect(await texts("cache", { agent: "b" })).toEqual([early, late]);
  expect(await texts("cache", { run: "r3" })).toEqual([late]);
  expect(await texts("cache", { tags: ["x", "y"] })).toEqual([early]);
  expect(await texts("cache", { after: "2026-04-01" })).toEqual([late]);
  expect(await texts("cache", { after: "2026-03-01T01:00+01:00", before: new Date("2026-04-01") })).toEqual([early]);
  expect(await texts("cache", { maxTokens: 21 })).toEqual(Array(10).fill("cache"));
  expect(await texts("cold cache", { agent: "b", maxTokens: 10 })).toEqual([early]);
  expect((await recall("cache", { maxTokens: 1 })).notice).toContain("No memory fits in 1 token.");
  await expect(recall("cache", { tag: "x" })).rejects.toThrow("tag is not an option");

  const page = await engine.list("notes", { offset: 1, limit: 2 }, "operator");
  expect([page.total, page.memories.map(({ id }) => id)]).toEqual([302, [early, "299"]]);
});

test("keywords match across case, accents, endings and scripts, and the fallback says why", async () => {
  const memories = [
    "Retried uploads at the Café",
    "ERR_TLS-42 in v2.3.1",
    "東京の天気は晴れ",
    "__proto__ constructor",
    "the of and",
  ];
  const { texts, recall } = memoryFleet({}, { files: { [FILE]: lines(...memories, "TLS 42 err 2 3 1") } });
  const queries = ["CAFE retry", "err_tls-42", "天気", "constructor"];
  for (const [index, query] of queries.entries()) expect((await texts(query))[0]).toBe(memories[index]);
  expect(await recall("the unheard-of")).toEqual({
    results: [],
    mode: "keywords",
    notice: expect.stringMatching(/keywords alone.*HF_HUB_OFFLINE is set/),
  });
});

test("a recall sees what was just remembered, and never what was superseded or forgotten", async () => {
  const { act, texts, root } = memoryFleet((await embeddingService()).settings);
  const first = await act("a", (me) => me.memory.notes.remember("port 80"));
  expect(await texts("port")).toEqual(["port 80"]);
  const second = await act("b", (me) => me.memory.notes.remember("port 443", { supersedes: first }));
  const recalled = await act("c", (me) => me.memory.notes.recall("port 80"));
  expect(recalled.results).toMatchObject([{ id: second, agent: "b", run: "r1" }]);
  expect([JSON.parse(JSON.stringify(recalled)), recalled.mode]).toEqual([recalled.results, "semantic"]);
  await act("a", (me) => me.memory.notes.forget(second));
  expect(await texts("port")).toEqual([]);

  const log = readFileSync(join(root, "events.jsonl"), "utf8");
  expect(log).not.toContain("port");
  const recalls = log.split("\n").filter((line) => line.includes("memory_recalled"));
  expect(recalls.map((line) => JSON.parse(line))).toMatchObject([
    { agent_id: "c", payload: { collection: "notes", ids: [second], mode: "semantic" } },
  ]);
});

test("a file reads as people save it, and an edit of it is followed", async () => {
  const saved = lines(
    { forgets: "word gone" },
    "word gone",
    { text: "word one", time: "2026/03/01 04:00 +01:00" },
    "word two",
    "word two",
  );
  const file = `\uFEFF${saved}\n{"id":"bad","text":7}\n{"id":"torn","text":"word th`.replaceAll("\n", "\r\n");
  const { recall, texts, root, act } = memoryFleet({}, { files: { [FILE]: file } });
  const { results, notice } = await recall("word");
  expect(results.map(({ text, time }) => [text, time])).toEqual([
    ["word one", "2026-03-01T03:00:00.000Z"],
    ["word two", null],
  ]);
  expect(notice).toContain(`${FILE}:7:`);
  await act("a", (me) => me.memory.notes.remember("word four"));
  expect(await texts("word")).toEqual(["word four", "word one", "word two"]);

  expect((await recall("word")).notice).not.toContain("more like it");

  const record = { id: "lost", text: "word" };
  for (const [spoilt, line] of [
    ['\n{"id":"lost","text":"word",}\n', 2],
    [`${JSON.stringify([record, record], null, 2)}\n`, 5],
  ] as const) {
    writeFiles(root, { [FILE]: spoilt });
    expect((await recall("word")).notice).toContain(`${FILE}:${line}: This is not JSON.`);
  }

  writeFiles(root, { [FILE]: lines("word one", "word two").replaceAll("\n", "\r") });
  expect((await recall("word")).notice).toContain(`${FILE}:1:1: Its lines end with CR alone`);

  writeFiles(root, { [FILE]: lines("word gone") });
  expect(await recall("word")).toMatchObject({
    results: [{ text: "word gone" }],
    notice: expect.not.stringContaining(FILE),
  });
  appendFileSync(join(root, FILE), lines({ format: 2, text: "word" }));
  await expect(recall("word")).rejects.toThrow("Upgrade Fleet State");
});

test("only readers recall, and a piece that they may not read leaves no trace", async () => {
  const state = {
    secret: { file: "secret.md", format: "text", writers: ["a"], readers: [], concurrency: "single-writer" },
  };
  const collection = { ...(await embeddingService()).settings, readers: [], pieces: ["secret"] };
  const { act, recall, texts, engine } = memoryFleet(collection, {
    parts: { state },
    files: { [FILE]: lines("the launch is soon") },
  });
  const before = await recall("launch K-7731", {}, "b");
  await act("a", (me) => me.state.secret.write("The launch code is K-7731."));
  expect(await texts("launch K-7731")).toEqual(["The launch code is K-7731.", "the launch is soon"]);
  expect(await recall("launch K-7731", {}, "b")).toEqual(before);
  expect((await engine.list("notes", {}, { agent: "b" })).total).toBe(1);
  await expect(recall("launch", {}, "c")).rejects.toThrow("c may not recall from notes");
  await expect(engine.list("notes", {}, "anyone")).rejects.toThrow("Not every agent may");
  await expect(engine.list("note", {}, "operator")).rejects.toThrow("Did you mean notes?");
});

test("pieces are indexed in chunks, with who wrote them, and replaced when they change", async () => {
  const own = { writers: ["a"], concurrency: "single-writer" };
  const state = {
    article: { ...own, file: "runs/{run}/{name}.md", format: "text" },
    plan: { writers: ["a"], concurrency: "locked", file: "state.json", key: "plan" },
    other: { writers: ["b"], concurrency: "locked", file: "state.json", key: "other" },
    reviews: { writers: ["a", "b"], concurrency: "append-only", file: "reviews.jsonl" },
  };
  const service = await embeddingService();
  const { act, recall, texts, engine, root } = memoryFleet(
    { ...service.settings, pieces: ["article", "plan", "reviews"] },
    { parts: { state } },
  );
  const all = async () => (await engine.list("notes", { limit: 99 }, "operator")).memories;
  const paragraph = (word: string) => `${`Much is said of the ${word} here. `.repeat(8)}`.trim();
  const article = (...words: string[]) => words.map(paragraph).join("\n\n");

  await act("a", (me) => me.state.article.at("zoo").write(article("otter", "heron", "bison")));
  await act("a", (me) => me.state.article.at("zoo").write(article("lemur")), "r2");
  expect((await recall("heron")).results[0]).toMatchObject({
    text: paragraph("heron"),
    agent: "a",
    run: "r1",
    source: { piece: "article", file: "runs/r1/zoo.md", chunk: 1 },
  });
  service.requests.length = 0;
  await act("a", (me) => me.state.article.at("zoo").write(article("otter", "crane", "bison")));
  expect((await texts("heron", { run: "r1" })).sort()).toEqual(["bison", "crane", "otter"].map(paragraph));
  expect(service.inputs()).toEqual(["heron", paragraph("crane")]);
  await act("a", (me) => me.state.article.at("zoo").mark("partial", "cut off"));
  await act("a", (me) => me.state.article.at("zoo").delete(), "r2");
  expect(await all()).toEqual([]);

  await act("a", (me) => me.state.plan.update(() => ({ steps: [{ title: "Feed the otter", done: false }] })));
  await act("b", (me) => me.state.other.update(() => "not indexed"));
  await act("b", (me) => me.state.reviews.append({ verdict: "too long" }), "r2");
  await all();
  await act("a", (me) => me.state.reviews.append({ verdict: "too long" }), "r3");
  const events = readFileSync(join(root, "events.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const timesOf = (piece: string) =>
    events.filter(({ payload }) => payload.piece === piece).map(({ timestamp }) => timestamp);
  expect((await all()).map(({ text, agent, run, time }) => [text, agent, run, time])).toEqual([
    ["verdict: too long", "a", "r3", timesOf("reviews")[1]],
    ["verdict: too long", "b", "r2", timesOf("reviews")[0]],
    ["steps:\ntitle: Feed the otter\ndone: false", "a", "r1", timesOf("plan")[0]],
  ]);

  writeFiles(root, { "state.json": '{"plan": ', "reviews.jsonl": '{"verdict":"edited"}\n' });
  expect(await recall("otter")).toMatchObject({
    results: [{ text: "verdict: edited", agent: null }],
    notice: expect.stringContaining("state.json:1:"),
  });
});

test("chunks are within their limit, and lose nothing but white space", () => {
  const unit = fc.constantFrom("word ", "end. ", "\n", "\r\n\r\n", "東京。", "🙂", "x".repeat(250), " ".repeat(300));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 400, size: "max" }), (text) => {
      const chunks = chunksOf(text);
      expect(
        chunks.filter((chunk) => chunk === "" || Buffer.byteLength(chunk) > MAX_CHUNK_BYTES || /\p{Cs}/u.test(chunk)),
      ).toEqual([]);
      expect(chunks.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    }),
  );
});
