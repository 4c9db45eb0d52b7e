import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { KnowledgeReader } from "../../src/fleet/coordination/knowledge.js";
import { LookingStore } from "../../src/fleet/rights/looking-store.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { failure, fleetWith } from "../runtime/open-fleet.js";
import { workspace } from "../support/workspace.js";
import { FILE, INDEX, lineOf, linesOf, SPOILS } from "./spoilt-indexes.js";

function fleet(lines = linesOf(100)) {
  const made = fleetWith({}, { [FILE]: lines }, { knowledge: {} });
  const ask = (pattern?) =>
    made
      .open()
      .agent("a")
      .run((me) => me.knowledge.query(pattern));
  return { ...made, ask };
}

test.each(Object.entries(SPOILS))("no answer changes when %s", async (_name, spoil) => {
  const { ask, path, start } = fleet();
  const { knowledge } = await start();
  await knowledge.query({ subject: "s7" });
  spoil(path(FILE), path(INDEX));
  const expected = (await ask()).filter(({ subject }) => subject === "s7");
  expect(expected).not.toEqual([]);
  expect(await ask({ subject: "s7" })).toEqual(expected);
  expect(await knowledge.query({ subject: "s7" })).toEqual(expected);
});

test("a fresh handle parses only the lines that match, and those that came after the index was saved", async () => {
  const { ask, path, start } = fleet();
  await ask({ subject: "s1" });
  fs.appendFileSync(path(FILE), lineOf(100));
  const { knowledge } = await start();
  const parse = vi.spyOn(JSON, "parse");
  for (const object of [3, 4, 3]) expect(await knowledge.query({ predicate: "is", object })).toHaveLength(1);
  const parsed = parse.mock.calls.flatMap(([text]) => /"id":"(f\d+)"/.exec(text)?.[1] ?? []);
  parse.mockRestore();
  expect(parsed).toEqual(["f100", "f3", "f4"]);
});

test("a writer that has folded the file still keeps the index up", async () => {
  const { start, text } = fleet("");
  const { knowledge } = await start();
  await knowledge.query();
  for (let n = 0; n < 256; n++) await knowledge.assert({ subject: `s${n}`, predicate: "is", object: n });
  expect(text(INDEX)).toMatch(new RegExp(`^knowledge-index 1 ${text(FILE).length} `));
});

test("a repeated id is skipped, whatever its subject", async () => {
  const { ask } = fleet(linesOf(100) + lineOf(1, "other"));
  expect(await ask({ subject: "other" })).toEqual([]);
});

test("a line of a newer format is refused by every query, with or without a saved index", async () => {
  const { ask } = fleet(`{"format":2}\n${linesOf(100)}`);
  await expect(ask({ subject: "s1" })).rejects.toMatchObject(failure("NewerFormatError"));
  await expect(ask({ subject: "s1" })).rejects.toMatchObject(failure("NewerFormatError"));
});

test("no index is written through a link that leaves the root", async () => {
  const { ask, path } = fleet();
  const outside = workspace({});
  fs.mkdirSync(path(".fleet"));
  fs.symlinkSync(outside, dirname(path(INDEX)), "junction");
  expect(await ask({ subject: "s1" })).toHaveLength(1);
  expect(fs.readdirSync(outside)).toEqual([]);
});

test("those who only look save no index", async () => {
  const { root, manifest } = fleet();
  new KnowledgeReader(manifest, root).refresh();
  const store = new LookingStore(root, manifest.events.file, manifest.locks);
  const looking: any = openManifest(manifest, { root, store });
  expect(await looking.agent("a").run((me) => me.knowledge.query({ subject: "s1" }))).toHaveLength(1);
  expect(fs.existsSync(join(root, ".fleet"))).toBe(false);
});
