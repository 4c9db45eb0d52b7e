import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { explain } from "../../src/fleet/diagnosis/explain.js";
import { subjectOfFleet } from "../../src/fleet/diagnosis/subject.js";
import { fleetOfSpec } from "../../src/fleet/fleet.js";
import { withPast } from "../../src/fleet/past/open-past.js";
import { verifyFleet } from "../../src/fleet/past/verify-fleet.js";
import { FileHistory } from "../../src/history/replay/file-history.js";
import { contentAt } from "../../src/history/replay/rebuild.js";
import { contentHash } from "../../src/runtime/typescript/content-hash.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { findingsIn } from "../checks/logs.js";
import { owned, shared } from "../runtime/open-fleet.js";
import { pastFleet } from "./past.js";

vi.stubEnv("FLEETSTATE_CACHE_DIR", packagePath(".cache", "test-indexes"));

async function twoLanguages(state: object) {
  const fleet = pastFleet(state, {}, { generate: [{ language: "python", out: "fleet_py" }] });
  const loaded = loadSpec(fleet.path("state-spec.json"));
  await generateAccessors(loaded);
  const program = await ensurePython();
  function python(script: string, input = "") {
    const source = `import json, sys, fleet_py\nfleet = fleet_py.open_fleet()\n${script}`;
    const { status, stderr } = spawnSync(program, ["-c", source], { cwd: fleet.root, input, encoding: "utf8" });
    expect(status, stderr).toBe(0);
  }
  return { ...fleet, python, subject: subjectOfFleet(fleetOfSpec(loaded)) };
}

/** JSON as text, since only that keeps `1.0` and the place of a key such as "7". */
const { json } = fc.letrec<{ json: string }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 3, depthSize: "small" },
    fc.constantFrom("1", "1.0", "2.5", "-0.0", "0", "true", "null", '"7"', '"é\\n"'),
    fc.array(tie("json"), { maxLength: 3 }).map((items) => `[${items.join()}]`),
    {
      weight: 4,
      arbitrary: fc
        .uniqueArray(fc.tuple(fc.constantFrom("a", "b", "7", "10", "__proto__", "~/"), tie("json")), {
          selector: ([key]) => key,
          maxLength: 4,
        })
        .map((members) => `{${members.map(([key, value]) => `"${key}":${value}`).join()}}`),
    },
  ),
}));

test("whichever language wrote each revision, and however its keys moved, history gives its very bytes", async () => {
  const fleet = await twoLanguages({
    whole: owned("whole.json"),
    left: owned("shared.json", { key: "left" }),
    right: owned("shared.json", { key: "2" }),
  });
  const pieces = ["whole", "left", "right"];
  for (let turn = 0; turn < 2; turn++) {
    const writes = fc.sample(fc.tuple(fc.constantFrom(...pieces), json), { numRuns: 120, seed: turn });
    const script = `with fleet.agent("a").run() as me:\n  for piece, text in json.load(sys.stdin): getattr(me.state, piece).write(json.loads(text))`;
    fleet.python(script, JSON.stringify(writes.slice(0, 80)));
    await fleet.as("a", async (state) => {
      // Writing the same value again changes no value, and may change the bytes.
      for (const piece of pieces) await state[piece].update((value: unknown) => value);
      for (const [piece, text] of writes.slice(80)) await state[piece].write(JSON.parse(text));
    });
  }

  expect(await verifyFleet(fleet.subject)).toMatchObject({
    ok: true,
    findings: [],
    files: [{ unconfirmed: 0 }, { unconfirmed: 0 }],
  });
  expect(fleet.writes().filter(({ patch }) => patch).length).toBeGreaterThan(230);
  await withPast(fleet.subject, ({ history }) => {
    for (const { file, rev, after } of fleet.writes()) {
      const revisions = new FileHistory(history, file);
      expect(contentHash(contentAt(revisions, revisions.positionOf(rev)).bytes), `${file} ${rev}`).toBe(after);
    }
  });
});

test("what Python agents did is checked, traced, blamed and rolled back", async () => {
  const fleet = await twoLanguages({
    scores: shared("scores.json"),
    article: owned("article.md", { format: "text", writers: ["b"] }),
  });
  await fleet.as("b", ({ scores }) => scores.update(() => ({ x: 1, y: 2, z: 3 })));
  fleet.python(`
with fleet.agent("a").run() as me:
  me.state.scores.update(lambda _: {"z": 3.0, "y": 5, "x": 1}, status="partial", note="rate limited")
with fleet.agent("b").run() as me:
  me.state.scores.read(allow_partial=True)
  me.state.article.write("")`);

  expect(await findingsIn(fleet.root)).toMatchObject([{ rule: "partial-read", inferred: false }]);
  expect((await explain(fleet.subject, { target: "article" })).suspect?.message).toContain("(rate limited)");
  const blamed = fleet.json("blame", "scores").fields.map(({ path, agent }: any) => path + agent);
  expect(blamed).toEqual(["a", "/zb", "/ya", "/xb"]);
  fleet.json("rollback", "--before", "a", "--yes");
  expect(JSON.parse(fleet.text("scores.json"))).toEqual({ x: 1, y: 2, z: 3 });
});
