import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { copyDemo, runDemo } from "../../src/demo/demo-fleet.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { workspace } from "../support/workspace.js";

afterEach(() => vi.unstubAllEnvs());

/** The example in a folder that has no node_modules above it. */
async function example(python: string, changeSpec = (text: string) => text) {
  vi.stubEnv("BEAT_MS", "1");
  vi.stubEnv("FLEET_PYTHON", python);
  const folder = workspace();
  copyDemo(folder);
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  writeFileSync(join(folder, "state-spec.json"), changeSpec(read("state-spec.json")));
  const loaded = loadSpec(join(folder, "state-spec.json"));
  await generateAccessors(loaded);
  const lines = (file: string) =>
    read(file)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { read, lines, run: () => runDemo(loaded, () => {}) };
}

test("one night goes well, and in the next a rate limit ends in a blank article", async () => {
  const { read, lines, run } = await example("no-such-python");
  await run();

  const events = lines("events.jsonl");
  const endings = (night: string) =>
    events
      .filter((event) => event.run_id === night && ["completed", "failed"].includes(event.event_type))
      .map((event) => `${event.agent_id} ${event.event_type}`)
      .sort();
  const others = ["editor", "illustrator", "orchestrator", "writer"].map((agent) => `${agent} completed`);
  expect(endings("night-1")).toEqual([...others, "researcher completed"].sort());
  expect(endings("night-2")).toEqual([...others, "researcher failed"].sort());

  const pids = events.filter((event) => event.event_type === "started").map((event) => event.payload.pid);
  expect(new Set(pids).size).toBe(9);
  const reads = events.filter((event) => event.event_type === "state_read" && event.payload.piece === "research");
  expect(reads.map((event) => [event.agent_id, event.payload.status])).toEqual([
    ["writer", "complete"],
    ["writer", "partial"],
  ]);
  expect(read("results/article.md")).toBe("");
  expect(lines("results/reviews.jsonl").map((review) => review.verdict)).toEqual(["approve", "revise"]);
  expect(JSON.parse(read("state.json")).progress).toMatchObject({
    pending: ["research"],
    errors: ["search: rate limited"],
  });
});

test("the editor runs in Python when there is one", async () => {
  const { lines, run } = await example(await ensurePython());
  await run();
  const editor = lines("events.jsonl").filter((event) => event.agent_id === "editor");
  expect(new Set(editor.map((event) => event.model))).toEqual(new Set(["scripted-python"]));
  expect(lines("results/reviews.jsonl").map((review) => review.verdict)).toEqual(["approve", "revise"]);
});

test("a schema that the agents no longer fit stops the demo with the reason", async () => {
  const { run } = await example("no-such-python", (text) =>
    text.replace('["claim", "source"]', '["claim", "source", "year"]'),
  );
  await expect(run()).rejects.toThrow(/StateValidationError.*research.*year/s);
});
