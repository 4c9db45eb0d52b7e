import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { Recaller } from "../../src/mcp/recaller.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { FILE, lines, memoryFleet, offline, opened, specWith, started, stubEnv } from "./fleet.js";
import { embeddingService, serve } from "./servers.js";

let cache: string;
beforeEach(() => void (cache = offline()));

const numbered = (count: number, word = "note") => Array.from({ length: count }, (_, index) => `${word} n${index}`);
const vectorFiles = () =>
  readdirSync(cache, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".vectors"))
    .map((path) => join(cache, path));

test("indexing runs in the background, a restart embeds nothing, and another model embeds all", async () => {
  const service = await embeddingService();
  const { engine, act, root } = memoryFleet(service.settings, { files: { [FILE]: lines(...numbered(40)) } });
  engine.keepIndexed(["notes"]);
  await expect.poll(() => service.inputs().length).toBe(40);
  await act("a", (me) => me.memory.notes.remember("unasked"));
  await expect.poll(() => service.inputs().at(-1)).toBe("unasked");
  await engine.index("notes");
  await engine.dispose();

  service.requests.length = 0;
  const restarted = opened(root);
  expect((await restarted.texts("n7"))[0]).toBe("note n7");
  expect(service.inputs()).toEqual(["n7"]);

  service.dimensions = 99;
  expect((await restarted.recall("note n7")).results[0]).toMatchObject({ text: "note n7", parts: { similarity: 1 } });
  expect(service.inputs()).toHaveLength(2 + 41);

  writeFiles(root, { "state-spec.json": specWith({ ...service.settings, model: "other" }) });
  expect(await opened(root).engine.index("notes")).toEqual({ model: "other", memories: 41, embedded: 41 });
});

test("processes that index at once share the work, and lose nothing when they are killed", async () => {
  const service = await embeddingService();
  service.dimensions = 64;
  const texts = numbered(1500);
  const root = workspace({ "state-spec.json": specWith(service.settings), [FILE]: lines(...texts) });
  const servers = [0, 1, 2].map(() => started(root, ["memory", "index"]));
  let release: () => void;
  const allAsking = new Promise<void>((resolve) => (release = resolve));
  service.before = () => {
    const count = service.requests.length;
    if (count === 3) release();
    if (count === 10) servers[0]!.child.kill("SIGKILL");
    if (count === 20) servers[1]!.child.kill("SIGKILL");
    return allAsking;
  };
  const ends = await Promise.all(servers.map(({ ended }) => ended));
  expect(ends.map(({ status }) => status)).toEqual([null, null, 0]);
  expect(service.inputs().length).toBeLessThan(1.25 * texts.length);

  const { engine, recall } = opened(root);
  expect(await engine.index("notes")).toMatchObject({ memories: 1500, embedded: 0 });
  for (const text of texts.filter((_, index) => index % 50 === 0)) {
    expect((await recall(text)).results[0]).toMatchObject({ text, parts: { similarity: 1 } });
  }
});

test("a damaged cache costs only the vectors that were hit, and one that cannot be written costs none", async () => {
  const { settings } = await embeddingService();
  const { engine, root } = memoryFleet(settings, { files: { [FILE]: lines(...numbered(10)) } });
  await engine.index("notes");
  const [path] = vectorFiles();
  const whole = readFileSync(path!);
  const frame = whole.length / 10;
  whole[2 * frame + 500]! ^= 1;
  // Torn in a header and in the floats, each with more appended after it, and torn at the end.
  writeFileSync(
    path!,
    Buffer.concat([
      whole.subarray(0, 4 * frame + 5),
      whole.subarray(5 * frame, 6.5 * frame),
      whole.subarray(7 * frame, -1),
    ]),
  );
  expect((await opened(root).engine.index("notes")).embedded).toBe(4);
  expect((await opened(root).engine.index("notes")).embedded).toBe(0);

  stubEnv({ FLEETSTATE_CACHE_DIR: join(root, "state-spec.json") });
  expect(await opened(root).recall("note n3", { limit: 1 })).toMatchObject({
    mode: "semantic",
    results: [{ text: "note n3" }],
  });
});

test("the cache sheds the vectors of what is gone", async () => {
  const service = await embeddingService();
  const { engine, root, texts } = memoryFleet(service.settings, { files: { [FILE]: lines(...numbered(1100)) } });
  await engine.index("notes");
  const size = statSync(vectorFiles()[0]!).size;
  writeFiles(root, { [FILE]: lines("note n5", "fresh") });
  expect((await engine.index("notes")).embedded).toBe(1);
  expect(statSync(vectorFiles()[0]!).size).toBe((2 * size) / 1100);
  service.requests.length = 0;
  expect(await texts("fresh")).toEqual(["fresh", "note n5"]);
  expect(service.inputs()).toEqual(["fresh"]);
});

test("an endpoint gets the key and the prefixes, and each failure falls back to keywords with its reason", async () => {
  const service = await embeddingService();
  const endpoint = { url: `${service.url}/v1/`, keyEnv: "TEST_EMBEDDING_KEY" };
  const prefixes = { query: "q: ", document: "d: " };
  const keyless = memoryFleet({ model: "words", endpoint, prefixes }, { files: { [FILE]: lines("otter") } });
  const fallback = (reason: string) => ({
    mode: "keywords",
    results: [{ text: "otter" }],
    notice: expect.stringContaining(reason),
  });
  expect(await keyless.recall("otter")).toMatchObject(fallback("TEST_EMBEDDING_KEY"));

  stubEnv({ TEST_EMBEDDING_KEY: "made-up-key" });
  const untrusted = opened(keyless.root, false);
  untrusted.engine.keepIndexed(["notes"]);
  expect(await untrusted.recall("otter")).toMatchObject(fallback("the network may not be used"));
  expect(service.requests).toEqual([]);

  const { recall } = opened(keyless.root);
  const elsewhere = await embeddingService();
  for (const [status, headers, body, reason] of [
    [401, {}, "Wrong key made-up-key", "it answered 401 Wrong key …"],
    [429, { "retry-after": "60" }, "", "it answered 429"],
    [200, {}, "<html>", 'one "embedding" in "data" for each input'],
    [307, { location: elsewhere.url }, "", "redirect"],
  ] as const) {
    service.before = (_, response) => response.writeHead(status, headers).end(body);
    expect(await recall("otter")).toMatchObject(fallback(reason));
  }
  expect(elsewhere.requests).toEqual([]);

  service.requests.length = 0;
  service.before = (_, response) => service.requests.length === 1 && response.writeHead(503).end();
  expect((await recall("otter")).mode).toBe("semantic");
  const sent = { path: "/v1/embeddings", key: "Bearer made-up-key", model: "words" };
  expect(service.requests).toEqual(["q: otter", "q: otter", "d: otter"].map((text) => ({ ...sent, input: [text] })));
  service.close();
  expect(await recall("otter")).toMatchObject(fallback(`The endpoint ${service.url}/v1/embeddings failed`));
});

test("a server says once that a recall waits for much indexing", async () => {
  const service = await embeddingService();
  service.dimensions = 16;
  // A slow endpoint: its first batch outlasts the second for which progress is held back.
  service.before = () => service.requests.length === 2 && sleep(1100);
  const { site } = memoryFleet(service.settings, { files: { [FILE]: lines(...numbered(1001)) } });
  const recaller = new Recaller();
  const written = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => (written.mockRestore(), recaller.dispose()));
  await recaller.callerFor(site, "a").call("memory_recall", { collection: "notes", query: "n7" }, { run: "r1" });
  expect(written.mock.calls).toEqual([["fleetstate: Indexing notes: 32 of 1,001 passages\n"]]);
});

test("a recall that cannot wait says what it lacks, and one that is cancelled ends at once", async () => {
  const { url } = await serve(() => undefined);
  const { engine } = memoryFleet({ model: "words", endpoint: { url } }, { files: { [FILE]: lines("otter") } });
  expect(await engine.recall("notes", "otter", {}, "operator", { patienceMs: 1 })).toMatchObject({
    results: [{ text: "otter", parts: { similarity: null } }],
    notice: expect.stringContaining("still under way"),
  });
  const controller = new AbortController();
  const waiting = engine.recall("notes", "otter", {}, "operator", controller);
  controller.abort(new Error("cancelled"));
  await expect(waiting).rejects.toThrow("cancelled");
});
