import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { failure, fleetWith, owned, shared } from "./open-fleet.js";

describe("history", () => {
  test("keeps patches between blobs, even when update changes its argument", async () => {
    const { start, writes } = fleetWith({ queue: shared("q.json", { initial: [0, 1, 2] }) });
    const { queue } = (await start()).state;
    for (let n = 3; n < 69; n++) await queue.update((list) => (list.push(n), list));
    await queue.update((list) => list.slice(1));
    await queue.update((list) => [...list, "x".repeat(5000)]);
    expect(
      writes()
        .filter((write) => write.blob)
        .map((write) => write.rev),
    ).toEqual([1, 64, 68]);
    expect(writes()[1].patch).toEqual([{ op: "add", path: "/4", value: 4 }]);
    expect(writes()[66].patch).toEqual([{ op: "remove", path: "/0" }]);
  });

  test("of hashes holds no value anywhere, for any piece of the file", async () => {
    const pieces = {
      secret: owned("s.json", { key: "s", history: "hashes", schema: { maxLength: 7 } }),
      other: owned("s.json", { key: "o" }),
    };
    const { open, text, path } = fleetWith(pieces, { "s.json": { s: "hunter1" } });
    const work = async ({ state }) => {
      await state.secret.write("hunter2");
      await state.other.write(1);
      await expect(state.secret.rollback(1)).rejects.toMatchObject(failure("HistoryUnavailableError", "only hashes"));
      await state.secret.write("hunter33");
    };
    await expect(open().agent("a").run(work)).rejects.toMatchObject(failure("StateValidationError"));
    expect(text("events.jsonl") + text(".s.json.head")).not.toContain("hunter");
    expect(readdirSync(path(".fleet"))).not.toContain("blobs");
  });

  test("rollback restores one piece with its status, through deletions and compressed segments", async () => {
    const { start, path, writes } = fleetWith({ x: owned("s.json", { key: "x" }), y: owned("s.json", { key: "y" }) });
    const { x, y } = (await start()).state;
    await x.write("draft", { status: "partial", note: "early" });
    await y.write(1);
    await x.delete();
    await y.write(2);
    mkdirSync(path(".fleet/archive"));
    writeFileSync(path(".fleet/archive/1.jsonl.gz"), gzipSync(readFileSync(path("events.jsonl"))));
    rmSync(path("events.jsonl"));

    await x.rollback(2);
    expect(await x.readVersioned({ allowPartial: true })).toEqual({
      value: "draft",
      version: 5,
      status: "partial",
      note: "early",
    });
    await x.rollback(3);
    expect([await x.exists(), await y.read()]).toEqual([false, 2]);
    expect(writes()).toMatchObject([
      { op: "rollback", restored: 2 },
      { op: "rollback", restored: 3 },
    ]);
    await expect(x.rollback(99)).rejects.toMatchObject(failure("HistoryUnavailableError", "Its last is 6"));
    rmSync(path(".fleet/archive"), { recursive: true });
    await expect(x.rollback(2)).rejects.toMatchObject(failure("HistoryUnavailableError", "no revision 2"));
  });

  test("a segment that is a link to nothing is passed over", async () => {
    const { start, path } = fleetWith({ v: owned("v.json") });
    mkdirSync(path(".fleet/archive"), { recursive: true });
    symlinkSync(path("unmounted"), path(".fleet/archive/1.jsonl.gz"), "junction");
    const { v } = (await start()).state;
    await v.write(1);
    await v.write(2);
    await v.rollback(1);
    expect(await v.read()).toBe(1);
  });

  test("an outside edit is a revision with no status, and the operator can undo a corrupt one", async () => {
    const { start, open, path, events } = fleetWith({ v: owned("v.json") });
    const { v } = (await start()).state;
    await v.write(1, { status: "partial" });
    writeFileSync(path("v.json"), "2");
    expect(await v.readVersioned()).toMatchObject({ value: 2, version: 2, status: null });
    writeFileSync(path("v.json"), "{oops");
    await open()
      .operator()
      .run((me) => me.state.v.rollback(2));
    expect(await v.read()).toBe(2);
    expect(events("state_written").map((event) => event.agent_id)).toEqual([
      "a",
      "(external)",
      "(external)",
      "(operator)",
    ]);
  });

  test.each([[[".v.json.head"]], [[".v.json.head", "v.json"]], [[".v.json.head", "v.json", ".fleet"]]])(
    "revisions go on from the log after %j is deleted",
    async (deleted) => {
      const { start, path, writes } = fleetWith({ v: owned("v.json") });
      const { v } = (await start()).state;
      await v.write(1);
      await v.write(2);
      for (const file of deleted) rmSync(path(file), { recursive: true });
      await v.write(3);
      expect(writes().map(({ rev, op }) => `${rev} ${op}`)).toEqual(["1 write", "2 write", "3 external", "4 write"]);
    },
  );

  test("a new file's first write does not read the log", async () => {
    const { start, path } = fleetWith({ r: owned("{name}.out") });
    const { r } = (await start()).state;
    await r.at("first").write(1);
    const planted = { event_type: "state_written", payload: { file: "second.out", rev: 50 } };
    writeFileSync(path("events.jsonl"), `${JSON.stringify(planted)}\n`);
    expect(await r.at("second").write(1)).toEqual({ version: 1 });
  });

  test("a head from a later release is refused", async () => {
    const { state } = await fleetWith({ v: owned("v.json") }, { "v.json": "1", ".v.json.head": { format: 2 } }).start();
    await expect(state.v.write(2)).rejects.toMatchObject(failure("NewerFormatError", "Upgrade"));
  });
});

describe("runs", () => {
  const pieces = {
    progress: shared("s.json", { key: "progress", lifetime: "run", initial: 0 }),
    plan: shared("s.json", { key: "plan", lifetime: "run", concurrency: "versioned" }),
    total: shared("s.json", { key: "total", initial: 0 }),
    drafts: owned("drafts/{name}", { format: "text", lifetime: "run" }),
    result: owned("runs/{run}/result.json"),
  };

  test("a new run resets its pieces, supersedes the old one, and can still read it", async () => {
    const { open, start, root } = fleetWith(pieces);
    const fleet = open();
    expect(fleet.runId).toBe("default");
    await fleet.startRun({ id: "one" });
    const old = (await start("a", fleet)).state;
    for (const piece of [old.progress, old.total]) await piece.update(() => 5);
    await old.plan.write("first", { ifVersion: 0 });
    await old.drafts.at("x").write("text");

    const id = await fleet.startRun();
    expect([open().runId, fleet.env]).toEqual([id, { FLEET_ROOT: root, FLEET_RUN_ID: id }]);
    const { state } = await start();
    expect([await state.progress.read(), await state.total.read(), await state.drafts.list()]).toEqual([0, 5, []]);
    await state.plan.write("second", { ifVersion: 0 });

    for (const call of [() => old.progress.read(), () => old.progress.update(() => 6), () => old.drafts.list()]) {
      await expect(call()).rejects.toMatchObject(failure("RunSupersededError", "{run}"));
    }
    await old.result.write("late");
    expect(await state.result.exists()).toBe(false);
    expect(await state.result.inRun("one").read()).toBe("late");
    expect(await state.progress.inRun("one").read()).toBe(5);
    expect(await state.drafts.inRun("one").at("x").read()).toBe("text");
    await expect(state.total.inRun("never").read()).rejects.toMatchObject(failure("MissingStateError"));
  });

  test("a startRun that died before its resets is finished by whoever comes next", async () => {
    const { open, start, path } = fleetWith(pieces);
    await open().startRun({ id: "one" });
    const old = (await start()).state;
    await old.progress.update(() => 5);
    await old.drafts.at("x").write("text");
    writeFileSync(path(".fleet/run"), "two\r\n");
    const { state } = await start();
    expect((await state.progress.update((n) => n + 1)).value).toBe(1);
    expect(await state.drafts.list()).toEqual([]);
  });

  test("starting the current run again resets it", async () => {
    const { open, start } = fleetWith(pieces);
    await open().startRun({ id: "night" });
    await (await start()).state.progress.update(() => 5);
    await open().startRun({ id: "night" });
    expect(await (await start()).state.progress.read()).toBe(0);
  });
});
