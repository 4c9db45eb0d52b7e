import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { owned, shared } from "../runtime/open-fleet.js";
import { CLI, fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";
import { pastFleet } from "./past.js";

const PIECES = {
  queue: shared("state.json", { key: "queue", lifetime: "run", initial: { items: [] } }),
  total: shared("state.json", { key: "total" }),
  draft: shared("draft.md", { format: "text" }),
  images: shared("images/{run}/{name}", { format: "binary" }),
  reviews: shared("reviews.jsonl", { concurrency: "append-only" }),
  secret: shared("secret.json", { history: "hashes" }),
};

/** In the run r1, `a` writes every piece, and then `b` changes each. */
async function story() {
  const fleet = pastFleet(PIECES);
  await fleet.open().startRun({ id: "r1" });
  await fleet.as("a", async (state) => {
    await state.queue.update(() => ({ items: ["x", "y"], owner: "a" }), { status: "partial", note: "slow" });
    await state.total.update(() => 1);
    await state.draft.update(() => "one\ntwo\n");
    await state.images.at("a.png").update(() => Uint8Array.of(1, 0));
    await state.reviews.append({ by: "a" });
    await state.secret.update(() => "hunter2");
  });
  await fleet.as("b", async (state) => {
    await state.queue.update((queue: any) => ({ ...queue, items: ["y"], done: 1 }), { allowPartial: true });
    await state.draft.update(() => "zero\none\ntwo\n");
    await state.images.at("b.png").update(() => Uint8Array.of(2));
    await state.reviews.append({ by: "b" });
    await state.secret.update(() => "hunter3");
  });
  const blamed = (...args: string[]) =>
    Object.fromEntries(
      fleet.json("blame", ...args).fields.map((field: any) => [field.line ?? field.path, field.agent]),
    );
  return { ...fleet, blamed };
}

describe("state", () => {
  test("gives every kind of piece, now and as it was", async () => {
    const { json, cli, refusal } = await story();
    expect(json("state", "queue")).toEqual({ items: ["y"], owner: "a", done: 1 });
    expect(cli("state", "queue", "--at", "2").stderr).toBe("a wrote this as partial: slow\n");
    expect(json("state", "queue", "--at", "0")).toEqual({ items: [] });
    expect(json("state", "state.json", "--at", "2")).toEqual({ queue: { items: ["x", "y"], owner: "a" }, total: 1 });
    expect(json("state", "draft", "--at", "before:b")).toBe("one\ntwo\n");
    expect(json("state", "images", "--name", "a.png")).toEqual({ bytes: 2, base64: "AQA=" });
    expect(json("state", "reviews", "--at", "before:b")).toEqual([{ by: "a" }]);
    expect(json("state", "images", "--name", "a.png", "--at", "draft@2").bytes).toBe(2);
    expect(refusal("state", "secret", "--at", "1")).toContain("keeps only hashes");
  });

  test("says what is wrong with a question", async () => {
    const { cli, refusal } = await story();
    expect(refusal("state", "queu")).toContain("Did you mean queue?");
    expect(refusal("state", "images")).toContain("It has: a.png, b.png");
    expect(refusal("state", "images", "--name", "../x")).toContain("one path segment");
    expect(cli("state", "queue", "--at", "yesterday-ish").status).toBe(2);
    expect(cli("rollback", "--name", "a.png", "--before", "b", "--yes").status).toBe(2);
  });

  test("an append-only file that was rewritten has no past, and its spoilt lines are named", async () => {
    const { path, refusal, cli } = await story();
    writeFileSync(path("reviews.jsonl"), '{"by":"z"}\n\n{"by":"b"},\n');
    expect(cli("state", "reviews")).toMatchObject({
      stdout: '{"by":"z"}\n',
      stderr: expect.stringContaining("Line 3 of reviews.jsonl is left out:"),
    });
    expect(refusal("state", "reviews", "--at", "1")).toContain("unknown from byte 0");
    expect(cli("replay", "--verify").status).toBe(1);
  });
});

test("two runs are compared piece by piece, each with its own files", async () => {
  const fleet = await story();
  await fleet.open().startRun({ id: "r2" });
  await fleet.as("a", (state) => state.images.at("a.png").update(() => Uint8Array.of(9)));
  expect(fleet.json("state", "queue", "--run", "r1").items).toEqual(["y"]);
  const { differences } = fleet.json("diff", "--from", "run:r1", "--to", "run:r2");
  expect(differences.map(({ piece, to }: any) => `${piece} ${to.file}`)).toEqual([
    "images images/r2/a.png",
    "images images/r2/b.png",
    "queue state.json",
  ]);
  expect(fleet.cli("diff", "draft").stdout).toBe(
    "--- draft, revision 1\n+++ draft, now\n@@ -1,2 +1,3 @@\n+zero\n one\n two\n",
  );
  expect(fleet.json("revisions", "queue").revisions).toMatchObject([
    { rev: 4, op: "reset", run: "r2" },
    { rev: 3, agent: "b" },
    { rev: 1, agent: "a", status: "partial", note: "slow" },
  ]);
  expect(fleet.json("replay", "--verify")).toMatchObject({ ok: true, findings: [] });
});

describe("blame", () => {
  test("names the last change of each field, line and record", async () => {
    const { blamed, json } = await story();
    expect(blamed("queue")).toEqual({ "": "b", "/items": "b", "/items/0": "a", "/owner": "a", "/done": "b" });
    expect(blamed("draft")).toEqual({ "": "b", 1: "b", 2: "a", 3: "a" });
    expect(json("blame", "reviews").fields).toMatchObject([
      { path: "", agent: "b", rev: 2 },
      { path: "/0", agent: "a", rev: 1 },
      { path: "/1", agent: "b", rev: 2 },
    ]);
    expect(blamed("secret")).toEqual({ "": "b" });
    expect(json("blame", "total").fields).toMatchObject([
      { agent: "a", run: "r1", rev: 2, time: expect.stringMatching(/^20.*Z$/) },
    ]);
  });

  test("lasts through whole copies, and gives an outside edit only what it changed", async () => {
    const fleet = await story();
    await fleet.as("b", async (state) => {
      for (let count = 0; count < 70; count++) await state.total.update((total: number) => total + 1);
    });
    writeFileSync(fleet.path("state.json"), fleet.text("state.json").replace('"done": 1', '"done": 2, "__proto__": 3'));
    const expected = [
      ["/items/0", "a"],
      ["/done", "(external)"],
      ["/__proto__", "(external)"],
    ];
    expect(Object.entries(fleet.blamed("queue"))).toEqual(expect.arrayContaining(expected));
    await fleet.as("a", (state) => state.total.read());
    expect(Object.entries(fleet.blamed("queue"))).toEqual(expect.arrayContaining(expected));
  });
});

describe("rollback", () => {
  test("commits the old value and its status as a new revision, and only when told to", async () => {
    const fleet = await story();
    const log = fleet.text("events.jsonl");
    const unasked = fleet.cli("rollback", "queue", "--to", "1");
    expect(unasked).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('+    "x",'),
      stderr: expect.stringContaining("--yes"),
    });
    expect(fleet.text("events.jsonl")).toBe(log);

    expect(fleet.json("rollback", "queue", "--to", "1", "--yes").steps).toMatchObject([{ restored: 1, rev: 4 }]);
    expect(JSON.parse(fleet.text("state.json"))).toEqual({ queue: { items: ["x", "y"], owner: "a" }, total: 1 });
    expect(fleet.text("events.jsonl").startsWith(log)).toBe(true);
    expect(fleet.events("state_written").at(-1)).toMatchObject({
      agent_id: "(operator)",
      payload: { status: "partial" },
    });
  });

  test.each([
    ["its own piece", (state: any) => state.draft.update(() => "newer"), 1, "newer"],
    ["another piece", (state: any) => state.total.update(() => 5), 0, "one\ntwo\n"],
  ])("when %s moves while it asks", async (_what, move, status, draft) => {
    const fleet = await story();
    const env = { ...process.env, FLEETSTATE_CACHE_DIR: workspace() };
    const child = spawn(process.execPath, [CLI, "rollback", "draft", "--to", "1"], { cwd: fleet.root, env });
    await once(child.stderr, "data");
    await fleet.as("a", move);
    child.stdin.write("y\n");
    expect([(await once(child, "exit"))[0], fleet.text("draft.md")]).toEqual([status, draft]);
  });

  test("mends a file that was broken by hand", async () => {
    const fleet = pastFleet({ plan: owned("plan.json") });
    await fleet.as("a", (state) => state.plan.write({ ok: true }));
    writeFileSync(fleet.path("plan.json"), "{ torn");
    fleet.json("rollback", "plan", "--to", "1", "--yes");
    expect(fleet.writes().map(({ op }) => op)).toEqual(["write", "external", "rollback"]);
    expect(fleet.json("state", "plan")).toEqual({ ok: true });
  });

  test("takes everything back to just before an agent started, and names what must stay", async () => {
    const fleet = await story();
    const { steps, left } = fleet.json("rollback", "--before", "b", "--yes");
    expect(steps.map(({ piece }: any) => piece)).toEqual(["draft", "images", "queue"]);
    expect(left).toEqual([
      { piece: "reviews", name: null, file: "reviews.jsonl", reason: expect.stringContaining("append-only") },
      { piece: "secret", name: null, file: "secret.json", reason: expect.stringContaining("only hashes") },
    ]);
    expect([fleet.text("draft.md"), existsSync(fleet.path("images/r1/b.png"))]).toEqual(["one\ntwo\n", false]);
    expect(fleet.json("rollback", "--before", "b", "--yes").steps).toEqual([]);
    expect(fleet.json("replay", "--verify").ok).toBe(true);
  });
});

test("a fork is a working fleet with the state of a past point", async () => {
  const fleet = await story();
  const log = fleet.text("events.jsonl");
  const root = join(workspace(), "again");
  expect(fleet.json("fork", root, "--before", "b")).toMatchObject({
    run: "r1",
    files: ["draft.md", "images/r1/a.png", "reviews.jsonl", "state.json"],
    caveats: [expect.stringContaining("secret.json")],
  });
  expect(fleet.text("events.jsonl")).toBe(log);
  expect(fleetstate(root, ["check"])).toMatchObject({ status: 0, stdout: expect.not.stringContaining("warning") });
  await openManifest(fleet.manifest, { root })
    .agent("b")
    .run(async ({ state }: any) => {
      await expect(state.queue.read()).rejects.toThrow("slow");
      expect(await state.reviews.read()).toEqual([{ by: "a" }]);
      await state.draft.update((text: string) => `${text}three\n`);
    });
  expect(readFileSync(join(root, "draft.md"), "utf8")).toBe("one\ntwo\nthree\n");
  expect(fleetstate(root, ["replay", "--verify"]).status).toBe(0);
  expect(fleet.refusal("fork", root)).toContain("is not empty");
});
