import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import lockfile from "proper-lockfile";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { createFolder, removeFolder } from "../support/workspace.js";
import { failure, fleetWith, shared } from "./open-fleet.js";

const pieces = {
  list: shared("list.json", { initial: [] }),
  records: shared("records.jsonl", { concurrency: "append-only" }),
};
const add = (item) => (list) => [...list, item];

let bundles: string;
beforeAll(() => {
  bundles = createFolder();
  const entryPoints = [packagePath("src/runtime/typescript/fleet.ts")];
  buildSync({ entryPoints, bundle: true, platform: "node", minify: true, outfile: join(bundles, "fleet.cjs") });
});
afterAll(() => removeFolder(bundles));

/** Runs `work` as the agent `b` in a process of its own. In it, `before(call, path, act)` acts ahead of a system call. */
function agentProcess({ root, manifest }, work: string) {
  const source = `
    const fs = require("node:fs");
    function before(call, path, act) {
      const original = fs[call];
      let done = false;
      fs[call] = (...args) => {
        if (!done && path.test(args[0])) { done = true; act(); }
        return original(...args);
      };
    }
    const die = () => process.kill(process.pid, "SIGKILL");
    const pause = () => { fs.writeSync(1, "paused"); fs.readSync(0, Buffer.alloc(1)); };
    const { openManifest } = require(${JSON.stringify(join(bundles, "fleet.cjs"))});
    const fleet = openManifest(${JSON.stringify(manifest)}, { root: ${JSON.stringify(root)} });
    fleet.agent("b").run(async ({ state }) => { ${work} });`;
  const child = spawn(process.execPath, ["-e", source]);
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, exited: once(child, "exit").then(([code, signal]) => code ?? signal) };
}

describe("real processes", () => {
  test("lose no update and no record", async () => {
    const fleet = fleetWith(pieces, {}, { locks: { deadlineMs: 100_000 } });
    const work = `for (let n = 0; n < 60; n++) { await state.list.update((l) => [...l, n]); await state.records.append("same"); }`;
    expect(await Promise.all([1, 2, 3, 4].map(() => agentProcess(fleet, work).exited))).toEqual([0, 0, 0, 0]);
    const { state } = await fleet.start();
    expect([(await state.list.read()).length, (await state.records.read()).length]).toEqual([240, 240]);
    expect(
      fleet
        .writes()
        .map(({ rev }) => rev)
        .sort((a, b) => a - b),
    ).toEqual(Array.from({ length: 240 }, (_, at) => at + 1));
    expect(new Set(fleet.events("state_appended").map(({ payload }) => payload.offset)).size).toBe(240);
  });

  const update = `await state.list.update((list) => [...list, "b"])`;
  test.each([
    ["making its token", `before("renameSync", /spare$/, die); ${update}`, ["first", "last"]],
    ["committing", `before("renameSync", /state$/, die); ${update}`, ["first", "last"]],
    ["logging", `before("openSync", /events/, die); ${update}`, ["first", "b", "last"]],
    ["moving the head", `before("renameSync", /tx$/, die); ${update}`, ["first", "b", "last"]],
    ["releasing", `before("renameSync", /~[^/]+$/, die); ${update}`, ["first", "b", "last"]],
    ["deleting", `before("renameSync", /list.json$/, die); await state.list.delete()`, ["first", "last"]],
    ["logging a deletion", `before("openSync", /events/, die); await state.list.delete()`, ["last"]],
  ])("a writer killed just before %s is settled without waiting for its lease", async (_step, work, expected) => {
    const fleet = fleetWith(pieces, {}, { locks: { leaseMs: 3_600_000, sync: true } });
    const { list } = (await fleet.start()).state;
    await list.update(add("first"));
    expect(await agentProcess(fleet, work).exited).toBe("SIGKILL");
    expect((await list.update(add("last"))).value).toEqual(expected);
    const writers = fleet.events("state_written").map((event) => `${event.payload.rev}${event.agent_id}`);
    expect(writers).toEqual(expected.length === 2 ? ["1a", "2a"] : ["1a", "2b", "3a"]);
    expect(existsSync(fleet.path("list.json.lock"))).toBe(false);
  });

  test("a reader finishes a dead writer's commit, and so sees its status", async () => {
    const fleet = fleetWith(pieces);
    await agentProcess(
      fleet,
      `before("renameSync", /tx$/, die); await state.list.update(() => [1], { status: "partial" })`,
    ).exited;
    await expect((await fleet.start()).state.list.read()).rejects.toMatchObject(failure("PartialStateError"));
  });

  test.each([
    ["process.exit(3)", "exited with code 3"],
    [`setTimeout(() => { throw new Error("stray"); }); await new Promise(() => {})`, "stray"],
    [
      `process.once("SIGTERM", () => process.exit(143)); process.kill(process.pid); await state.list.waitFor(() => false)`,
      "code 143",
    ],
  ])("an agent that ends by %s logs failed", async (work, error) => {
    const fleet = fleetWith(pieces);
    await agentProcess(fleet, work).exited;
    expect(fleet.events("failed")).toMatchObject([{ payload: { error: expect.stringContaining(error) } }]);
  });
});

describe("other holders", () => {
  const hurried = { locks: { deadlineMs: 30, leaseMs: 3_600_000 } };

  test("the command that a timeout offers takes a member's name as one word", async () => {
    const fleet = fleetWith({ notes: shared("n/{name}") }, { "n/it's; so.lock": "" }, hurried);
    const member = (await fleet.start()).state.notes.at("it's; so");
    await expect(member.update(() => 1)).rejects.toThrow(`--break 'n/it'"'"'s; so'`);
  });

  test("the timeout names a live holder", async () => {
    const fleet = fleetWith(pieces, {}, hurried);
    const { child } = agentProcess(fleet, `await state.list.update((list) => (pause(), list))`);
    await once(child.stdout, "data");
    const message = new RegExp(
      `^list.json is locked by b \\(pid ${child.pid}\\) for .* fleetstate locks --break list.json`,
    );
    await expect((await fleet.start()).state.list.update(add(1))).rejects.toMatchObject(
      failure("LockTimeoutError", message),
    );
  });

  test("proper-lockfile and we exclude each other", async () => {
    const fleet = fleetWith(pieces, {}, hurried);
    const { list } = (await fleet.start()).state;
    const take = () => lockfile.lockSync(fleet.path("list.json"), { realpath: false });
    const release = take();
    await expect(list.update(add(1))).rejects.toMatchObject(failure("LockTimeoutError", "left no name"));
    release();
    await list.update((items) => (expect(take).toThrow("already being held"), items));
  });

  test("an abandoned foreign directory is swept, and a plain file never", async () => {
    const patient = fleetWith(pieces);
    mkdirSync(patient.path("list.json.lock"));
    utimesSync(patient.path("list.json.lock"), 1, 1);
    expect((await (await patient.start()).state.list.update(add(1))).value).toEqual([1]);

    const fleet = fleetWith(pieces, { "list.json.lock": "" }, hurried);
    utimesSync(fleet.path("list.json.lock"), 1, 1);
    await expect((await fleet.start()).state.list.update(add(1))).rejects.toMatchObject(
      failure("LockTimeoutError", "locks.foreign"),
    );
  });

  test("with flock, a read waits for a writer that is rewriting the file in place", async () => {
    const fleet = fleetWith(pieces, { "list.json": "[1," }, { locks: { foreign: "flock", leaseMs: 3_600_000 } });
    const reading = (await fleet.start()).state.list.read();
    setTimeout(() => writeFileSync(fleet.path("list.json"), "[1,2]"), 50);
    expect([await reading, fleet.writes().length]).toEqual([[1, 2], 1]);
  });

  test("with flock, TypeScript reads and does not write", async () => {
    const fleet = fleetWith(pieces, { "list.json": [1], "list.json.lock": "" }, { locks: { foreign: "flock" } });
    const { list } = (await fleet.start()).state;
    expect(await list.read()).toEqual([1]);
    await expect(list.update(add(2))).rejects.toMatchObject(failure("UsageError", "Write it from Python"));
  });
});
