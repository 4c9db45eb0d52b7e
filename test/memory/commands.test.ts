import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { CLI } from "../support/cli.js";
import { workspace } from "../support/workspace.js";
import { FILE, lines, offline, specWith, started, stubEnv } from "./fleet.js";
import { embeddingService } from "./servers.js";

beforeEach(() => void offline());

test("memories are added, searched, listed and forgotten from the command line", async () => {
  const root = workspace({ "state-spec.json": specWith(), [FILE]: lines("old otter", "heron \x1b[31m") });
  const memory = (...args: string[]) => started(root, ["memory", ...args]).ended;
  const adding = started(
    root,
    "memory add notes - --as b --run r9 --tag x --importance 1 --json --supersedes".split(" ").concat("old otter"),
  );
  adding.child.stdin.end("\uFEFFnew otter\r\n");
  const { id } = JSON.parse((await adding.ended).stdout);

  const [found, shown, empty, unknown, badTime] = await Promise.all([
    memory("search", "notes", "otter", "--json", "--tag", "x", "--run", "r9"),
    memory("search", "notes", "heron"),
    memory("add", "notes", " "),
    memory("forget", "notes", "old otter"),
    memory("list", "notes", "--after", "soon"),
  ]);
  expect(JSON.parse(found.stdout)).toMatchObject({
    mode: "keywords",
    results: [{ id, text: "new otter", agent: "b", importance: 1 }],
  });
  expect(shown.stdout).toMatch(/^heron .*\n.*\n {2}score .* = relevance /);
  expect([shown.stdout.includes("\x1b"), shown.stderr]).toEqual([false, expect.stringContaining("keywords alone")]);
  expect(empty).toMatchObject({ status: 1, stderr: expect.stringContaining("16 KiB") });
  expect(unknown).toMatchObject({ status: 1, stderr: expect.stringContaining("superseded already") });
  expect(badTime.status).toBe(2);

  expect((await memory("forget", "notes", id)).stdout).toContain(`Its text is still in ${join(FILE)}`);
  expect(JSON.parse((await memory("list", "--json")).stdout).collections).toMatchObject([
    { name: "notes", file: FILE, memories: 1 },
  ]);
  expect(readFileSync(join(root, "events.jsonl"), "utf8")).not.toContain('"failed"');
});

const AGENT = `
import asyncio, datetime, pickle
from fleet_py import open_async_fleet, open_fleet

with open_fleet().agent("a").run() as me:
    me.memory.my_notes.remember("grey heron", tags=["bird"])
    me.memory.my_notes.remember("grey otter")
    recall = me.memory.my_notes.recall("grey", tags=["bird"], max_tokens=50, after=datetime.datetime(2020, 1, 1))
    me.state.marks.append({"animal": "lemur", "score": 1.0})
    print(me.memory.my_notes.recall("lemur").results[0].agent)
    assert isinstance(recall, list) and recall[:1] == recall.results and pickle.loads(pickle.dumps(recall)).mode
    assert (recall[0]["text"], recall[0]["parts"]["recency"]) == ("grey heron", recall[0].parts.recency)
    print(recall.mode, [(memory.text, memory.agent, round(memory.parts.similarity, 2)) for memory in recall])

async def main():
    async with open_async_fleet().agent("c").run() as me:
        print((await me.memory.my_notes.recall("otter", limit=1)).results[0].text)

asyncio.run(main())
`;

test("generated Python recalls through the command, blocking and with asyncio", async () => {
  const state = { marks: { file: "marks.jsonl", concurrency: "append-only", writers: ["a"] } };
  const memory = { "my-notes": { writers: ["a"], pieces: ["marks"], ...(await embeddingService()).settings } };
  const root = workspace({
    "state-spec.json": specWith({}, { memory, state, generate: [{ language: "python", out: "fleet_py" }] }),
  });
  await generateAccessors(loadSpec(join(root, "state-spec.json")));
  stubEnv({ FLEETSTATE_BIN: CLI });
  expect(await started(root, ["-W", "error", "-c", AGENT], [await ensurePython()]).ended).toEqual({
    status: 0,
    stdout: "a\nsemantic [('grey heron', 'a', 0.71)]\ngrey otter\n",
    stderr: "",
  });
  const events = readFileSync(join(root, "events.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.filter(({ event_type }) => event_type === "memory_recalled").map(({ agent_id }) => agent_id)).toEqual([
    "a",
    "a",
    "c",
  ]);
});

test.each([
  [{ file: "m/{run}.jsonl" }, "no placeholder"],
  [{ file: "../m.jsonl" }, "root"],
  [{ file: "events.jsonl" }, "events.jsonl"],
  [{ readers: ["nobody"] }, "nobody"],
  [{ pieces: ["covr"] }, 'There is no piece "covr"'],
  [{ pieces: ["cover"] }, "is binary"],
  [{ model: "https://example.test/v1" }, 'A service goes in "endpoint"'],
  [{ model: "acme/../x" }, "a name on Hugging Face"],
  [{ endpoint: { url: "http://example.test" } }, 'needs "model"'],
  [{ model: "m", endpoint: { url: "https://me:key@example.test" } }, "no user or password"],
  [{ model: "m", endpoint: { url: "https://example.test", keyEnv: "sk-123" } }, "never the key itself"],
])("the spec refuses %j", (collection, reason) => {
  const state = { cover: { file: "cover.png", format: "binary", concurrency: "read-only" } };
  const { findings } = loadSpec(
    join(workspace({ "state-spec.json": specWith(collection, { state }) }), "state-spec.json"),
  );
  const errors = findings.filter(({ severity }) => severity === "error");
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining(reason)]);
});
