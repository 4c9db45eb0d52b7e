import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { audit } from "./audit.js";
import { type Conditions, LANGUAGES } from "./messages.js";
import { Rig } from "./rig.js";
import { HOUR_MS } from "./stepwise.js";
import { Trial } from "./trial.js";
import type { WorkerProcess } from "./worker-process.js";

const IS_ROOT = process.getuid?.() === 0;
const NOBODY = 65_534;
const LOCK = "ledger.json.lock";
const AT_COMMIT = `rename ${LOCK}/token/state #1`;

describe.skipIf(process.platform === "win32")("surroundings", () => {
  let rig: Rig;
  beforeAll(async () => void (rig = await Rig.open(1)));
  afterAll(() => rig.close());

  function newTrial(): Trial {
    const trial = new Trial();
    onTestFinished(() => {
      spawnSync("chmod", ["-R", "u+w", trial.root]);
      trial.remove();
    });
    return trial;
  }

  describe.each(LANGUAGES)("in %s", (language) => {
    const worker = (role = "one"): WorkerProcess => rig.worker(language, role);

    /** Permissions do not bind root, so under root this is a worker that has become somebody else for good. */
    function ordinaryUser(trial: Trial): [WorkerProcess, Conditions] {
      if (IS_ROOT) spawnSync("chown", ["-R", String(NOBODY), trial.root]);
      return [worker("nobody"), IS_ROOT ? { uid: NOBODY } : {}];
    }

    test("a disk that is really full refuses writes, and none is lost once there is room", async ({ skip }) => {
      const trial = newTrial();
      const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", "size=512k", "tmpfs", trial.root]).status === 0;
      if (!mounted) skip("Only root can mount a small tmpfs. faults.test.ts injects ENOSPC at each step.");
      onTestFinished(() => void spawnSync("umount", ["-l", trial.root]));
      const calls = ["update ledger", "mark ledger", "append records", "update scratch", "delete scratch"] as const;
      // Each round leaves one more page free, so the disk fills at a later step.
      for (let pages = 0; pages < 8; pages++) {
        await trial.run(worker(), [...calls]);
        expect(() => fs.writeFileSync(trial.path("ballast"), Buffer.alloc(1024 * 1024))).toThrow("ENOSPC");
        fs.truncateSync(trial.path("ballast"), fs.statSync(trial.path("ballast")).size - pages * 4096);
        await trial.run(worker(), [...calls, ...calls, ...calls]);
        fs.rmSync(trial.path("ballast"));
      }
      await trial.run(worker(), [...calls]);
      expect(trial.entries.filter(({ answer }) => answer?.error).length).toBeGreaterThan(0);
      expect(audit(trial, ["ENOSPC"])).toEqual([]);
    });

    test("a read-only folder can be read, and refuses a write with its path", async () => {
      const trial = newTrial();
      await trial.run(worker(), ["update scratch"]);
      const [user, conditions] = ordinaryUser(trial);
      fs.chmodSync(trial.path("lists"), 0o555);
      expect(await trial.ask(user, "read scratch", conditions)).toMatchObject({ version: 1 });
      expect((await trial.ask(user, "update scratch", conditions)).error).toMatchObject({
        code: "EACCES",
        message: expect.stringContaining("lists/scratch.json"),
      });
      fs.chmodSync(trial.path("lists"), 0o755);
      await trial.run(user, ["update scratch"], conditions);
      expect(audit(trial, ["EACCES"])).toEqual([]);
    });

    test("a file that was never committed can be read in a read-only folder", async () => {
      const trial = newTrial();
      trial.editByHand("scratch");
      const [user, conditions] = ordinaryUser(trial);
      fs.chmodSync(trial.path("lists"), 0o555);
      expect(await trial.ask(user, "read scratch", conditions)).toMatchObject({ version: 0, status: null });
    });

    test.each([
      ["its commit", "rename lists/scratch.json.lock/token/state #1", { error: { code: "EACCES", committed: false } }],
      ["its head", "rename lists/scratch.json.lock/token/tx #1", { error: { code: "EACCES", committed: true } }],
      ["its release", "rmdir lists/scratch.json.lock #1", { version: 2 }],
    ])("a write whose folder turns read-only before %s says whether it stands", async (_step, at, answer) => {
      const trial = newTrial();
      await trial.run(worker(), ["update scratch"]);
      const [user, conditions] = ordinaryUser(trial);
      await trial.run(user, ["update scratch"], { ...conditions, faults: [{ at, act: "pause" }] });
      fs.chmodSync(trial.path("lists"), 0o555);
      await user.resume();
      expect(trial.entries[1]!.answer).toMatchObject(answer);
      fs.chmodSync(trial.path("lists"), 0o755);
      await trial.run(user, ["update scratch"], conditions);
      expect(audit(trial, ["EACCES"])).toEqual([]);
    });

    test("another user's stale lock is left alone, and the error says whose it is", async () => {
      const trial = newTrial();
      await trial.run(worker(), ["update ledger"]);
      const [user] = ordinaryUser(trial);
      await trial.run(worker(), ["update ledger"], { faults: [{ at: AT_COMMIT, act: "kill" }] });
      // Without root there is no second user, so the lock is closed to us and the worker is told that it is one.
      fs.chmodSync(trial.path(LOCK), 0o1555);
      const stranger = IS_ROOT ? user : worker("stranger");
      const { error } = await trial.ask(stranger, "update ledger", { uid: NOBODY, locks: { deadlineMs: 100 } });
      expect(error).toMatchObject({
        name: "LockTimeoutError",
        message: expect.stringContaining(`another user (uid ${process.getuid!()})`),
      });
      fs.chmodSync(trial.path(LOCK), 0o1755);
      await trial.run(worker(), ["update ledger"]);
      expect(audit(trial, ["LockTimeoutError"])).toEqual([]);
    });

    test.each([HOUR_MS, -HOUR_MS])(
      "a clock that jumps by %i ms does not stretch a paused holder's lease",
      async (ms) => {
        const trial = newTrial();
        await trial.run(worker(), ["update ledger"], { faults: [{ at: AT_COMMIT, act: "pause" }] });
        const conditions = { clockShiftMs: ms, locks: { leaseMs: HOUR_MS / 2 } };
        expect(await trial.ask(worker("two"), "update ledger", conditions)).toMatchObject({ version: 1 });
        await worker().resume();
        expect(audit(trial)).toEqual([]);
      },
    );

    test("a holder that has used half of its lease starts a new one", async () => {
      const trial = newTrial();
      await trial.run(worker(), ["update ledger"]);
      const since = () => Number(fs.readdirSync(trial.path(LOCK))[0]!.split("~")[0]);
      const faults = ["open ledger.json #1", AT_COMMIT].map((at) => ({ at, act: "pause" as const }));
      await trial.run(worker(), ["update ledger"], { faults, locks: { leaseMs: 40 } });
      const first = since();
      await expect.poll(() => Date.now() - first).toBeGreaterThan(40);
      await worker().resume();
      expect(since()).toBeGreaterThan(first + 40);
      await worker().resume();
      expect(audit(trial)).toEqual([]);
    });

    test.runIf(process.platform === "linux").each([
      ["taking", "rename .fleet/spare #1"],
      ["releasing", `lstat ${LOCK} #2`],
    ])("a writer paused while %s the lock respects a foreign lock that replaced it", async (_step, at) => {
      const trial = newTrial();
      await trial.run(worker(), ["update ledger"]);
      const locks = { leaseMs: HOUR_MS, deadlineMs: 50 };
      expect(await trial.run(worker(), ["update ledger"], { faults: [{ at, act: "pause" }], locks })).toBe("paused");
      await trial.run(worker("two"), ["update ledger"]);
      fs.mkdirSync(trial.path(LOCK));
      const ledger = fs.readFileSync(trial.path("ledger.json"), "utf8");
      await worker().resume();
      expect(fs.readdirSync(trial.path(LOCK))).toEqual([]);
      expect(fs.readFileSync(trial.path("ledger.json"), "utf8")).toBe(ledger);
    });
  });
});
