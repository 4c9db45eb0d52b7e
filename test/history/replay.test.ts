import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { verifyFleet } from "../../src/fleet/past/verify-fleet.js";
import { subjectOfFleet } from "../../src/fleet/diagnosis/subject.js";
import { fleetOfSpec } from "../../src/fleet/fleet.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { fileAtMoment } from "../../src/history/replay/file-at.js";
import { FileHistory } from "../../src/history/replay/file-history.js";
import { History } from "../../src/history/replay/history.js";
import { diffLines } from "../../src/history/replay/line-diff.js";
import { contentAt } from "../../src/history/replay/rebuild.js";
import { owned, shared } from "../runtime/open-fleet.js";
import { isRevision, pastFleet } from "./past.js";

vi.stubEnv("FLEETSTATE_CACHE_DIR", packagePath(".cache", "test-indexes"));

async function counted(count: number) {
  const fleet = pastFleet({ counter: owned("counter.json") });
  const countTo = (from: number, to: number) =>
    fleet.as("a", async ({ counter }) => {
      for (let n = from; n <= to; n++) await counter.write({ n });
    });
  await countTo(1, count);
  const open = () => History.open({ root: fleet.root, logFile: fleet.path("events.jsonl") });
  /** The count at each revision, or why it is unknown. */
  async function seek(...revs: number[]) {
    using history = await open();
    const revisions = new FileHistory(history, "counter.json");
    return revs.map((rev) => {
      try {
        return JSON.parse(String(contentAt(revisions, revisions.positionOf(rev)).bytes)).n;
      } catch (error) {
        return (error as Error).message;
      }
    });
  }
  return { ...fleet, countTo, openHistory: open, seek };
}

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

describe("seeking", () => {
  test("revisions are found, from a saved index and from what was logged since", async () => {
    const fleet = await counted(400);
    // A step that shares no factor with 64 lands at every distance from a whole copy.
    async function expectFoundUpTo(last: number) {
      const revs = upTo(last).filter((rev) => rev % 11 === 1 || rev > last - 12);
      expect(await fleet.seek(...revs)).toEqual(revs);
    }
    await expectFoundUpTo(400);
    await fleet.countTo(401, 410);
    await expectFoundUpTo(410);
    await fleet.countTo(411, 750);
    await expectFoundUpTo(750);
    expect(await fleet.seek(751)).toEqual(["counter.json has no revision 751. Its last is 750."]);
  }, 120_000);

  test("lines that are repeated, out of order and spread over segments are the same history", async () => {
    const fleet = await counted(70);
    const lines = fleet.text("events.jsonl").trimEnd().split("\n");
    mkdirSync(fleet.path(".fleet/archive"));
    writeFileSync(fleet.path(".fleet/archive/events-1.jsonl.gz"), gzipSync(`${lines.slice(0, 30).join("\n")}\n`));
    writeFileSync(fleet.path(".fleet/archive/events-2.jsonl"), `${lines.slice(25, 50).reverse().join("\n")}\n`);
    fleet.editLog(() => [...lines.slice(50), lines[3]!]);
    expect(await fleet.seek(...upTo(70))).toEqual(upTo(70));
    expect(fleet.json("revisions", "counter").revisions.map(({ rev }: any) => rev)).toEqual(upTo(70).reverse());
    expect(fleet.json("replay", "--verify")).toMatchObject({ ok: true, files: [{ revisions: 70, unconfirmed: 0 }] });
  });

  test("a clock that was set back does not reorder revisions", async () => {
    const fleet = await counted(4);
    const stamp = (line: string, minute: number) =>
      line.replace(/"timestamp":"[^"]+"/, `"timestamp":"2026-03-01T03:0${minute}:00.000Z"`);
    fleet.editLog((lines) => lines.map((line, index) => stamp(line, [0, 1, 5, 3, 7, 8][index]!)));
    const at = (time: string) => fleet.json("state", "counter", "--at", time).n;
    expect([at("2026-03-01T03:02Z"), at("2026-03-01 04:06+01:00"), at("2026-03-01T03:07:00Z")]).toEqual([1, 3, 4]);
    expect(fleet.refusal("state", "counter", "--at", "2026-02-01")).toContain("counter had no value at 2026-02-01");
  });

  test("after a file and its head are put back from a backup, time tells the two histories apart", async () => {
    const fleet = await counted(2);
    const backup = ["counter.json", ".counter.json.head"].map((file) => [fleet.path(file), fleet.text(file)] as const);
    await fleet.countTo(3, 5);
    for (const [path, text] of backup) writeFileSync(path, text);
    await fleet.countTo(30, 30);
    expect(await fleet.seek(3, 5)).toEqual([expect.stringContaining("two different revisions 3"), 5]);
    using history = await fleet.openHistory();
    const { bytes } = fileAtMoment(new FileHistory(history, "counter.json"), { time: Date.now() });
    expect(JSON.parse(String(bytes))).toEqual({ n: 30 });
  });
});

describe("damaged history", () => {
  test("a torn line leaves the revisions unknown up to the next whole copy", async () => {
    const fleet = await counted(66);
    fleet.editLog((lines) => lines.map((line) => (isRevision(10)(line) ? line.slice(0, 150) : line)));
    expect(await fleet.seek(9, 10, 63, 64, 65)).toEqual([
      9,
      expect.stringMatching(/unknown after revision 9 .* until revision 11 .* lacks revision 10/),
      expect.stringContaining("unknown from revision 11"),
      64,
      65,
    ]);
    const { status, stdout } = fleet.cli("replay", "--verify");
    expect(status).toBe(1);
    expect(stdout).toMatch(/events.jsonl:12: error: The log lacks revision 10 of counter.json/);
  });

  test("a lost last line is noticed from the head", async () => {
    const fleet = await counted(3);
    fleet.editLog((lines) => lines.filter((line) => !isRevision(3)(line)));
    expect(fleet.refusal("state", "counter", "--at", "2999-01-01")).toContain("unknown after revision 2");
    expect(fleet.json("blame", "counter").fields[1]).toMatchObject({
      agent: null,
      unknown: expect.stringContaining("after revision 2"),
    });
    expect(fleet.cli("replay", "--verify").status).toBe(1);
  });

  test.each([
    ["missing", (path: string) => rmSync(path)],
    ["altered", (path: string) => writeFileSync(path, '{"n":99}')],
  ])("a blob that is %s is never shown", async (word, spoil) => {
    const fleet = await counted(3);
    spoil(fleet.path(`.fleet/blobs/${fleet.writes()[0].blob}`));
    expect(await fleet.seek(1, 2, 3)).toEqual([
      expect.stringContaining(word),
      expect.stringContaining("from revision 1"),
      3,
    ]);
    expect(fleet.cli("replay", "--verify")).toMatchObject({ status: 1, stdout: expect.stringContaining(word) });
  });

  test("an edited patch and an edited file both fail the verification", async () => {
    const fleet = await counted(3);
    fleet.editLog((lines) => lines.map((line) => line.replace('"value":3', '"value":7')));
    expect(fleet.cli("replay", "--verify")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("log has been edited"),
    });
    writeFileSync(fleet.path("counter.json"), '{"n":8}');
    expect(fleet.cli("replay", "--verify")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("changed outside"),
    });
  });

  test("a patch that was edited is found and never shown, though later ones cover it up", async () => {
    const fleet = await counted(4);
    fleet.editLog((lines) => lines.map((line) => line.replace('"value":2', '"value":7')));
    expect(await fleet.seek(1, 2, 3)).toEqual([1, expect.stringContaining("log has been edited"), 3]);
    const { ok, findings } = await verifyFleet(subjectOfFleet(fleetOfSpec(loadSpec(fleet.path("state-spec.json")))));
    expect({ ok, findings }).toMatchObject({ ok: false, findings: [{ rule: "history-damaged", line: 3 }] });
  });

  test("history that begins at a snapshot is whole from there, and unknown before", async () => {
    const fleet = await counted(66);
    fleet.editLog((lines) => lines.slice(lines.findIndex(isRevision(64))));
    mkdirSync(fleet.path(".fleet/archive"));
    renameSync(fleet.path("events.jsonl"), fleet.path(".fleet/archive/events-1.jsonl"));
    expect(await fleet.seek(63, 65)).toEqual([expect.stringContaining("begins at revision 64"), 65]);
    expect(fleet.json("replay", "--verify")).toMatchObject({ ok: true, files: [{ firstRev: 64 }] });
  });
});

test("verification passes while agents write, and keeps the spelling of other programs' keys", async () => {
  const fleet = pastFleet(
    { n: shared("state.json", { key: "n", initial: 0 }) },
    { "state.json": '{"theirs": {"a":1.0}}' },
  );
  const me = await fleet.start();
  const add = () => me.state.n.update((n: number) => n + 1);
  await add();
  let isDone = false;
  const writing = (async () => {
    while (!isDone) await add();
  })();
  const verified = await verifyFleet(subjectOfFleet(fleetOfSpec(loadSpec(fleet.path("state-spec.json")))));
  isDone = true;
  await writing;
  expect(verified).toMatchObject({ ok: true, findings: [] });
  expect(fleet.json("replay", "--verify").files).toMatchObject([{ result: "rebuilt", unconfirmed: 0 }]);
});

test("a verification that has nothing to verify does not pass", () => {
  const { status, stdout } = pastFleet({ n: shared("n.json") }, { "n.json": "1" }).cli("replay", "--verify", "--json");
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({
    status: 1,
    ok: false,
    files: [{ result: "unlogged", firstRev: null }],
    findings: [{ rule: "nothing-verified" }, { rule: "no-history" }],
  });
});

test("a line diff holds both texts, and keeps their longest common part", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "c"), { maxLength: 9 });
  const common = (a: string[], b: string[]): number =>
    !a.length || !b.length
      ? 0
      : a[0] === b[0]
        ? 1 + common(a.slice(1), b.slice(1))
        : Math.max(common(a.slice(1), b), common(a, b.slice(1)));
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const without = (...signs: string[]) =>
        diffLines(before, after)
          .filter(({ sign }) => !signs.includes(sign))
          .map(({ text }) => text);
      expect([without("+"), without("-"), without("+", "-").length]).toEqual([before, after, common(before, after)]);
    }),
    { numRuns: 500 },
  );
});
