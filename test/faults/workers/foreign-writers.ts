import { readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";

const RETRY_MS = 3;
const REST_MS = 40;

const LOCKS = {
  // A loaded machine must not make it take a live holder for a stale one.
  "proper-lockfile": (file: string) => lockfile.lockSync(file, { realpath: false, stale: 600_000 }),
  "o-excl": (file: string) => {
    writeFileSync(`${file}.lock`, String(process.pid), { flag: "wx" });
    return () => unlinkSync(`${file}.lock`);
  },
};

/** Adds an id to a list as a program without the accessors would. */
export async function addUnder(kind: keyof typeof LOCKS, file: string, id: string): Promise<void> {
  const release = await acquire(() => LOCKS[kind](file));
  const ids = JSON.parse(readFileSync(file, "utf8"));
  writeFileAtomic.sync(file, JSON.stringify([...ids, id]), { fsync: false });
  release();
  // Waiters are not served in order, so without a rest these two would keep the lock between them.
  await sleep(REST_MS * Math.random());
}

async function acquire(lock: () => () => void): Promise<() => void> {
  for (;;) {
    try {
      return lock();
    } catch (error: any) {
      if (error.code !== "ELOCKED" && error.code !== "EEXIST") throw error;
      await sleep(RETRY_MS * Math.random());
    }
  }
}
