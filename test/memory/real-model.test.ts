// The default model is downloaded once, and kept in .cache. The memories and queries are model-written.
import { linkSync, mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { hubModel } from "../../src/memory/model/hub-model.js";
import type { ModelFiles } from "../../src/memory/model/model-files.js";
import { modelSource } from "../../src/memory/model/model-source.js";
import { termsOf } from "../../src/memory/search/terms.js";
import { DEFAULT_MODEL } from "../../src/spec/sections/memory.js";
import { removeFolder, workspace, writeFiles } from "../support/workspace.js";
import { daysAgo, FILE, lines, memoryFleet } from "./fleet.js";

const reference = JSON.parse(readFileSync(join(import.meta.dirname, "fixtures", "reference-vectors.json"), "utf8"));
const embedderOf = (model: string, specFolder?: string) =>
  modelSource({ model }, { network: false, specFolder }, () => undefined)();

let files: ModelFiles;
beforeAll(async () => {
  vi.stubEnv("FLEETSTATE_CACHE_DIR", packagePath(".cache", "test-indexes"));
  files = await hubModel(DEFAULT_MODEL, true, () => undefined);
}, 600_000);

function cosine(ours: Float32Array, { float32 }) {
  const theirs = new Float32Array(Uint8Array.from(Buffer.from(float32, "base64")).buffer);
  return theirs.reduce((sum, value, at) => sum + value * ours[at]!, 0) / Math.hypot(...theirs);
}

test("the vectors are those of sentence-transformers", async () => {
  const vectors = await (
    await embedderOf(DEFAULT_MODEL)
  ).embed(
    reference.cases.map(({ text }) => text),
    "document",
  );
  for (const [index, each] of reference.cases.entries())
    expect(cosine(vectors[index]!, each), each.text).toBeGreaterThan(0.9999);
});

test("a folder's own pooling and prompts are honoured, and make it another model", async () => {
  const folder = mkdtempSync(packagePath(".cache", "model-"));
  onTestFinished(() => removeFolder(folder));
  mkdirSync(join(folder, "small"));
  linkSync(files.weights, join(folder, "small", "model.onnx"));
  writeFiles(join(folder, "small"), {
    "tokenizer.json": readFileSync(join(files.folder, "tokenizer.json")),
    "1_Pooling/config.json": { pooling_mode_cls_token: true, pooling_mode_mean_tokens: false },
    "config_sentence_transformers.json": { prompts: { query: "query: " } },
  });
  const embedder = await embedderOf("./small", folder);
  const wanted = reference.firstTokenAfterQueryPrompt;
  expect(cosine((await embedder.embed([wanted.text], "query"))[0]!, wanted)).toBeGreaterThan(0.9999);
  expect(embedder.id).not.toBe((await embedderOf(DEFAULT_MODEL)).id);
});

test("recall goes by meaning, finds a code, and prefers the newer of two that conflict", async () => {
  const paraphrases = {
    "The physician advised more sleep and less coffee.": "doctor recommended rest, cutting caffeine",
    "Our automobile would not start in freezing weather.": "car trouble during winter",
    "Customers abandon the basket when shipping is expensive.": "high delivery fees make shoppers leave",
  };
  const index = workspace();
  const { recall, texts, act } = memoryFleet(
    { halfLifeDays: 30, model: files.folder },
    {
      files: {
        [FILE]: lines(
          ...Object.keys(paraphrases).map((text) => ({ text, time: daysAgo(3000) })),
          ...[
            "The upload failed with an error.",
            "Uploads fail with error E4021.",
            "E4012: the quota is used up.",
            "The car park closes at ten.",
            "Lunch is at noon.",
          ].map((text) => ({ text, time: daysAgo(0) })),
          { text: "Releases are deployed on Tuesdays.", time: daysAgo(90) },
          { text: "We moved deployment day to Thursday.", time: daysAgo(1) },
          { text: "Articles should be about 800 words long.", time: daysAgo(700) },
          { text: "Aim for 2000 words per article.", time: daysAgo(400) },
          { text: "Job J771 timed out on the import.", time: daysAgo(90) },
          { text: "Job J772 now times out on the import.", time: daysAgo(1) },
        ),
      },
    },
  );
  vi.stubEnv("FLEETSTATE_CACHE_DIR", index);

  for (const [text, query] of Object.entries(paraphrases)) {
    expect(termsOf(query).filter((term) => termsOf(text).includes(term))).toEqual([]);
    const { results, mode, notice } = await recall(query);
    expect([results[0]!.text, results[0]!.parts.keyword, mode, notice]).toEqual([text, 0, "semantic", undefined]);
  }
  for (const query of [
    "E4012",
    "the upload failed with error E4012",
    "why do all of our nightly uploads fail with error e4012?",
  ]) {
    expect((await texts(query))[0], query).toBe("E4012: the quota is used up.");
  }
  expect((await texts("which day do we deploy?"))[0]).toBe("We moved deployment day to Thursday.");
  // Both are so old that their recency is the same, and the older is worded as the query is.
  expect((await texts("how long should articles be?"))[0]).toBe("Aim for 2000 words per article.");
  expect((await texts("why did job J771 time out on the import?"))[0]).toBe("Job J771 timed out on the import.");

  // A moment apart, decay cannot tell them apart, and either may be the nearer to the query.
  for (const [query, older, newer] of [
    [
      "what is the API's rate limit?",
      "The API's rate limit is 100 requests a minute.",
      "The API's rate limit is now 500 requests a minute.",
    ],
    ["where is the staging server?", "The staging server is in Dublin.", "The staging server is in Frankfurt."],
    ["where is the backup server?", "The backup server is in Frankfurt.", "The backup server is in Dublin."],
    ["when should we publish posts?", "Publish posts on Tuesday mornings.", "We now publish on Friday afternoons."],
    ["which day is the weekly meeting?", "The weekly meeting is on Monday.", "The weekly sync was moved to Wednesday."],
  ]) {
    await act("a", async (me) => [await me.memory.notes.remember(older), await me.memory.notes.remember(newer)]);
    expect(await texts(query!, { limit: 2 })).toEqual([newer, older]);
  }
  expect((await texts("is the staging server in Dublin?"))[0]).toBe("The staging server is in Dublin.");

  const long = `${"The office plants are watered on Mondays and the windows are cleaned monthly. ".repeat(30)}\n\nThe violinist broke a string during the concert.`;
  await act("a", (me) => me.memory.notes.remember(long));
  expect((await texts("musician's instrument mishap on stage"))[0]).toBe(long);
});
