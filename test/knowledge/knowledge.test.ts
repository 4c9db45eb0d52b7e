import { appendFileSync, readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { KnowledgeReader, retractFact, settleConflict } from "../../src/fleet/coordination/knowledge.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { failure, fleetWith } from "../runtime/open-fleet.js";
import { fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";
import { historiesOf, PREDICATES } from "./random-histories.js";

const FILE = "coordination/knowledge.jsonl";
const fleet = (files = {}) => fleetWith({}, files, { knowledge: { predicates: PREDICATES } });
const fact = (subject, predicate, object) => ({ subject, predicate, object });

test("the index answers as the whole fold does, in a fresh handle and in an open one", async () => {
  const { open, start, path } = fleet({ [FILE]: "" });
  const [folded, indexed] = [await start(), await start()];
  for (const { lines, patterns } of fc.sample(historiesOf(), { numRuns: 12, seed: 6 })) {
    appendFileSync(path(FILE), lines);
    await folded.knowledge.query();
    for (const pattern of patterns) {
      const ask = (me) => me.knowledge.query(pattern, { includeInactive: true });
      expect(await open().agent("a").run(ask), JSON.stringify(pattern)).toEqual(await ask(folded));
      expect(await ask(indexed), JSON.stringify(pattern)).toEqual(await ask(folded));
    }
  }
  const statuses = (await folded.knowledge.query({}, { includeInactive: true })).map(({ status }) => status);
  expect(new Set(statuses).size).toBe(6);
});

test("from its second question on, a handle reads only the end of the file", async () => {
  const { open, start } = fleet();
  const writer = await start();
  for (let n = 0; n < 20; n++) await writer.knowledge.assert(fact(`s${n}`, "has", n));
  const handle = open();
  const { knowledge } = await start("b", handle);
  await knowledge.query({ subject: "s1" });
  await writer.knowledge.assert(fact("s20", "has", 20));
  const reads = vi.spyOn(handle.store, "readPart");
  expect(await knowledge.query({ subject: "s3" })).toMatchObject([{ object: 3 }]);
  expect(reads.mock.calls.map(([, offset]: any) => offset > 0)).toEqual([true]);
});

test("a watcher wakes for the facts that match, and for no others", async () => {
  const { start } = fleet();
  const [a, b] = [await start("a"), await start("b")];
  const changes = a.knowledge.watch({ subject: "Acme" });
  const next = changes.next();
  const both = a.knowledge.waitFor((facts) => facts.length === 2, { predicate: "person" });
  await b.knowledge.assert(fact("Other", "person", 1));
  await a.knowledge.waitFor({ subject: "Other" });
  await b.knowledge.assert(fact("Acme", "person", 1));
  expect((await next).value).toMatchObject([{ subject: "Acme", status: "accepted" }]);
  expect(await both).toHaveLength(2);

  const conflict = a.knowledge.waitForConflict();
  await a.knowledge.assert(fact("Acme", "person", 2));
  expect((await changes.next()).value).toMatchObject([{ status: "disputed" }, { status: "disputed" }]);
  expect(await conflict).toMatchObject({ subject: "Acme" });
});

test("changing what was given or returned changes no fact", async () => {
  const { knowledge } = await fleet().start();
  const object = { list: [1] };
  await knowledge.query();
  (await knowledge.assert(fact("Acme", "has", object))).object.list.push(2);
  object.list.push(3);
  expect(await knowledge.query()).toMatchObject([{ object: { list: [1] } }]);
});

test("the read model follows the file, survives a bad line, and writes nothing", async () => {
  const { root, manifest, start, path, events } = fleet();
  const reader = new KnowledgeReader(manifest, root);
  expect(reader.refresh()).toBe(false);
  expect(readdirSync(root)).toEqual(["state-spec.json"]);

  const { knowledge } = await start();
  const links = [fact("A", "knows", "B"), fact("B", "knows", "C"), fact("C", "is", "x"), fact("A", "is", "x")];
  for (const each of [...links, fact("C", "person", 1), fact("C", "person", 2)]) await knowledge.assert(each);
  expect([reader.refresh(), reader.refresh()]).toEqual([true, false]);

  const { id } = reader.conflicts()[0]!;
  expect(await settleConflict(manifest, root, id, 2, "checked")).toBeNull();
  await expect(settleConflict(manifest, root, id, 1)).rejects.toMatchObject(failure("ConflictChangedError"));
  await retractFact(manifest, root, id);
  expect(events("failed")).toEqual([]);
  appendFileSync(path(FILE), '{"format":1}\n');
  reader.refresh();
  expect(reader.problems).toEqual([expect.stringContaining(`${FILE}:9:`)]);
  expect(reader.trail({ predicate: "person" }).slice(2)).toMatchObject([
    { op: "settle", agent: "(operator)", reason: "checked" },
    { op: "retract", object: 2 },
  ]);
});

test("a person finds a conflict and settles it on the command line", async () => {
  const { root, start } = fleet();
  await (await start("a")).knowledge.assert(fact("Acme\u001b[2J", "person", "2019"));
  await (await start("b")).knowledge.assert(fact("Acme\u001b[2J", "person", "2020"));
  const listed = fleetstate(root, ["facts", "conflicts"]).stdout;
  expect(listed).not.toContain("\u001b");
  expect(fleetstate(root, ["facts", "settle", listed.split(" ")[0]!, "2019"]).stdout).toContain('as "2019".');
  const { facts } = JSON.parse(fleetstate(root, ["facts", "--predicate", "person", "--all", "--json"]).stdout);
  expect(facts).toMatchObject([{ object: "2019", status: "accepted" }, { status: "overruled" }]);
});

test("a person retracts a fact on the command line, and sees the gap and the trail", async () => {
  const { root, start } = fleet();
  const { knowledge } = await start();
  await knowledge.assert({ ...fact("Acme", "person", "Ada"), source: "about.html" });
  const { id } = await knowledge.assert(fact("Acme", "most", 7));
  await knowledge.assert(fact("Globex", "many", 1));
  const facts = (...args: string[]) => fleetstate(root, ["facts", ...args]);

  expect(facts("retract", id, "--reason", "a guess").stdout).toMatch(/^Retracted 7 as .*, which a asserted\.\n$/);
  expect(facts("retract", id)).toMatchObject({ status: 1, stderr: expect.stringContaining("has ended already") });
  expect(JSON.parse(facts("gaps", "--subject", "Acme", "--json").stdout)).toEqual({
    gaps: [{ subject: "Acme", predicate: "most" }],
  });
  const rows = facts("trail", "--subject", "Acme").stdout.trimEnd().split("\n");
  expect(rows.map((row) => row.split(/ {2,}/).slice(1).join("|"))).toEqual([
    "AGENT|DID|SUBJECT|PREDICATE|OBJECT|WHY",
    'a|assert|Acme|person|"Ada"|about.html',
    "a|assert|Acme|most|7|-",
    "(operator)|retract|Acme|most|7|a guess",
  ]);
});

test.each([
  [{ knowledge: { predicates: { p: { settle: "majority" } } } }, "invalid-field", "holds many values"],
  [{ knowledge: { predicates: { p: { values: "one", settle: "arbiter" } } } }, "invalid-field", "none is named"],
  [{ knowledge: { predicates: { p: { values: "one", voters: "invocation" } } } }, "ignored-field", "has no effect"],
  [
    { knowledge: { onlyDeclared: true, predicates: { p: { requiredOf: { predicate: "q" } } } } },
    "invalid-field",
    "not declared",
  ],
  [{ knowledge: { arbiter: "nobody" } }, "unknown-agent", "nobody"],
  [{ knowledge: { file: "{run}/facts.jsonl" } }, "invalid-field", "no placeholder"],
  [{ handoffs: { private: ["scrach"] } }, "invalid-field", "keeps nothing private"],
  [{ handoffs: { folder: "../out" } }, "path-escapes-root", "outside the root"],
  [{ handoffs: { routes: [] } }, "no-writer", "every handoff is refused"],
])("the spec %j gets a finding", (sections, rule, message) => {
  const root = workspace({ "state-spec.json": { specVersion: 1, name: "test", agents: { a: {} }, ...sections } });
  expect(loadSpec(`${root}/state-spec.json`).findings).toContainEqual(
    expect.objectContaining({ rule, message: expect.stringContaining(message) }),
  );
});
