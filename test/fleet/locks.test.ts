import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { discoverFleets } from "../../src/fleet/discover.js";
import { breakLock } from "../../src/fleet/locks/break-lock.js";
import { locksOf, locksOn } from "../../src/fleet/locks/find-locks.js";
import { FileStore } from "../../src/runtime/typescript/file-store.js";
import { HeldLock } from "../../src/runtime/typescript/held-lock.js";
import { encodeToken } from "../../src/runtime/typescript/lock-token.js";
import { fleetWith, shared } from "../runtime/open-fleet.js";
import { fleetstate } from "../support/cli.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { liveTree } from "./live-tree.js";

const ALIVE = process.pid;
const DEAD = spawnSync(process.execPath, ["-e", ""]).pid;
const token = (pid: number, host = hostname(), since = Date.now()) =>
  encodeToken({ since, pid, host, agent: "writer", nonce: "n" });
const locksIn = (folder: string) => JSON.parse(fleetstate(folder, ["locks", "--json"]).stdout).locks;
const byLock = (locks: any[]) => Object.fromEntries(locks.map((lock) => [lock.lock, lock]));

test("locks are listed in every form, and what is a lock in name only is not", () => {
  const root = workspace({
    "state.json": {},
    "json.lock": { pid: ALIVE, owner: "editor", acquiredAt: "2026-03-01T03:00:00Z" },
    "nested.lock": `\uFEFF${JSON.stringify({ holder: { process_id: String(DEAD), agent_id: "editor" }, ts: 1772334000.5 })}`,
    "remote.lock": { pid: DEAD, agent: "\u001b[2Jx", hostname: "elsewhere" },
    "results/pid.json.lock": `${DEAD}\r\n`,
    "utf16.lock": Buffer.from(`\uFEFF${ALIVE}\r\n`, "utf16le"),
    "state.json.lock": "",
    "shell.lock/pid": `${ALIVE}\n`,
    "locks/task-7": "reviewer",
    "yarn.lock": "",
    "uv.lock": "version = 1\n",
    "Cargo.lock": "",
    "unknown-tool.lock": { packages: {} },
    "results/data.lock/part/1.bin": "",
  });
  mkdirSync(join(root, "proper.lock"));
  mkdirSync(join(root, "results/dead.lock", token(DEAD)), { recursive: true });
  mkdirSync(join(root, "results/paused.lock", token(ALIVE, hostname(), Date.now() - 60_000)), { recursive: true });
  mkdirSync(join(root, "results/container.lock", token(DEAD, "other", Date.now() - 60_000)), { recursive: true });

  const expected = {
    "json.lock": {
      form: "json",
      agent: "editor",
      pid: ALIVE,
      alive: true,
      stale: false,
      since: "2026-03-01T03:00:00.000Z",
    },
    "nested.lock": {
      form: "json",
      agent: "editor",
      pid: DEAD,
      alive: false,
      stale: true,
      since: "2026-03-01T03:00:00.500Z",
    },
    "remote.lock": { host: "elsewhere", alive: null, stale: false },
    "results/pid.json.lock": { form: "pid", file: "results/pid.json", pid: DEAD, alive: false },
    "utf16.lock": { form: "pid", alive: true },
    "state.json.lock": { form: "empty", file: "state.json", pid: null, alive: null, stale: false },
    "shell.lock": { form: "directory", pid: ALIVE, alive: true },
    "locks/task-7": { form: "text", file: "task-7", agent: "reviewer" },
    "proper.lock": { form: "directory", alive: null },
    "results/dead.lock": { form: "token", agent: "writer", alive: false, stale: true },
    "results/paused.lock": { form: "token", alive: true, stale: true },
    "results/container.lock": { form: "token", host: "other", alive: null, stale: true },
  };
  const locks = byLock(locksIn(root));
  expect(Object.keys(locks).sort()).toEqual(Object.keys(expected).sort());
  expect(locks).toMatchObject(expected);
  const table = fleetstate(root, ["locks"]).stdout;
  expect(table).toContain("\\u001b[2Jx");
  expect(table).toMatch(
    new RegExp(
      String.raw`^LOCK +HOLDER +AGE +STATUS\n.*paused\.lock +writer \(pid ${ALIVE}\) +1(\.\d)? min +alive, lease expired\n`,
      "s",
    ),
  );
});

test.runIf(process.platform === "linux")("an empty file that is held with flock shows its holder", async () => {
  const root = workspace({ "state.json": {}, "state.json.lock": "" });
  const holder = spawn("flock", ["--no-fork", "state.json.lock", "sh", "-c", "echo held; exec cat"], { cwd: root });
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, "data");
  const tree = await liveTree(root);
  expect(tree.text("Locks")).toContain(`state.json  alive · pid ${holder.pid}`);
  holder.stdin.end();
  await expect.poll(() => tree.text("Locks")).toContain("state.json  may not be held · unknown holder");
});

/** A writer that has staged its second revision, and stands still before or after the rename that commits it. */
async function stuckWriter(step: "staged" | "committed") {
  const donor = fleetWith({ count: shared("state.json", { initial: 0 }) });
  const me = await donor.start();
  await me.state.count.update(() => 1);
  const files = (...names: string[]) => Object.fromEntries(names.map((name) => [name, donor.text(name)]));
  const fleet = fleetWith({ count: shared("state.json") }, files("state.json", ".state.json.head", "events.jsonl"));
  await me.state.count.update(() => 2);

  const site = new FileStore(fleet.root, "events.jsonl", fleet.manifest.locks).siteOf("state.json");
  const held = HeldLock.tryAcquire(site, "a")!;
  held.stageContent(Buffer.from(donor.text("state.json")), undefined);
  held.stageHead("tx", donor.text(".state.json.head"));
  if (step === "committed") held.commit("replace");
  return { fleet, held };
}

test("breaking a lock fences its holder, whose staged write can no longer land", async () => {
  const { fleet, held } = await stuckWriter("staged");
  const { status, stdout } = fleetstate(fleet.root, ["locks", "--break", "state.json"]);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/Broke state\.json\.lock, held by a \(pid \d+\).*fenced/),
  ]);
  expect(() => held.commit("replace")).toThrow(/ENOENT/);
  expect(fleet.text("state.json")).toBe("1\n");
  expect(fleet.writes().map(({ rev }) => rev)).toEqual([1]);
  expect(existsSync(join(fleet.root, "state.json.lock"))).toBe(false);
});

test("breaking a lock publishes a commit that its holder had made", async () => {
  const { fleet } = await stuckWriter("committed");
  const { stdout } = fleetstate(fleet.root, ["locks", "--break", "state.json.lock", "--json"]);
  expect(JSON.parse(stdout).broken).toMatchObject([{ file: "state.json", agent: "a", form: "token" }]);
  expect(fleet.writes().map(({ rev }) => rev)).toEqual([1, 2]);
  expect(await (await fleet.start("b")).state.count.readVersioned()).toMatchObject({ value: 2, version: 2 });
});

test("other writers' locks are removed, by a path from here or from the root", () => {
  const root = workspace({
    "state-spec.json": { specVersion: 1, name: "x", root: "var" },
    "var/a.json.lock": "",
    "var/deep/b.json.lock/pid": `${DEAD}`,
    "var/locks/c.lock": `${ALIVE}`,
  });
  const broken = ["a.json", "var/deep/b.json", "c"].map((file) => fleetstate(root, ["locks", "--break", file]).stdout);
  expect(broken).toEqual(
    [/cannot be fenced/, /has ended/, /cannot be fenced/].map((text) => expect.stringMatching(text)),
  );
  expect(readdirSync(join(root, "var"), { recursive: true }).sort()).toEqual(["deep", "locks"]);
});

test("--break is refused for what has no lock in the root", async () => {
  const files = { "f/state.json": {}, "f/yarn.lock": "", "outside.json.lock": "", "f/data.lock/a/b": "" };
  const root = join(workspace(files), "f");
  const [fleet] = await discoverFleets([root]);
  for (const file of ["state.json", "yarn.lock", "yarn", "../outside.json", "../outside.json.lock", "data.lock"]) {
    expect(locksOn(fleet!, join(root, file)), file).toEqual([]);
  }
  const { status, stdout, stderr } = fleetstate(root, ["locks", "--break", "../outside.json.lock", "--json"]);
  expect([status, stdout, stderr]).toEqual([1, "", expect.stringContaining("../outside.json.lock has no lock in")]);
  expect(existsSync(join(root, "../outside.json.lock"))).toBe(true);
});

test("a lock that has changed hands since it was shown is left alone", async () => {
  const root = workspace({ "state.json": {}, "state.json.lock": `${DEAD}` });
  const [fleet] = await discoverFleets([root]);
  const [seen] = locksOf(fleet!);
  writeFiles(root, { "state.json.lock": `${ALIVE}` });
  expect(() => breakLock(fleet!, seen!)).toThrow(`state.json.lock has passed to pid ${ALIVE}`);
  expect(readFileSync(join(root, "state.json.lock"), "utf8")).toBe(`${ALIVE}`);
});
