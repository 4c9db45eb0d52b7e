// One writer process of the benchmark, in Node. `writer.py` is its twin, and `contest.ts` drives both.
import { readFileSync, readSync, writeSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import type { Job, Tally } from "./job.js";
import type { Board } from "./board.js";

type Change = (board: Board) => Board;
type Update = (change: Change) => Promise<unknown>;

/** As much of the generated accessors as this file uses. */
export type OpenFleet = (options: { root: string }) => {
  agent(name: string): { start(): Promise<{ state: { board: { update: Update } } }> };
};

const RETRY_FOR_MS = 120_000;

export async function runWriter(openFleet: OpenFleet): Promise<void> {
  const job = JSON.parse(process.argv[2] ?? "") as Job;
  const update = await updaterOf(job, openFleet);
  for (let count = 0; count < job.warmUps; count++) await update(advance);
  say("ready");
  readSync(0, Buffer.alloc(1));
  if (job.holds) await update(holdForever);

  const waitsMs: number[] = [];
  const end = performance.now() + job.durationMs;
  do {
    if (job.pauseMs > 0) await sleep(2 * job.pauseMs * Math.random());
    const start = performance.now();
    await update(advance);
    waitsMs.push(performance.now() - start);
  } while (performance.now() < end);
  say({ waitsMs } satisfies Tally);
}

async function updaterOf(job: Job, openFleet: OpenFleet): Promise<Update> {
  if (job.method === "accessors") {
    const me = await openFleet({ root: job.root }).agent("writer").start();
    return (change) => me.state.board.update(change);
  }
  const file = join(job.root, "board.json");
  const changed = (text: string, change: Change) => `${JSON.stringify(change(JSON.parse(text) as Board), null, 2)}\n`;
  if (job.method === "async peer") {
    const { initial: minTimeout, max: maxTimeout } = job.backoffMs;
    const retries = { retries: 16, forever: true, maxRetryTime: RETRY_FOR_MS, minTimeout, maxTimeout, randomize: true };
    return async (change) => {
      const release = await lockfile.lock(file, { realpath: false, retries });
      await writeFileAtomic(file, changed(await readFile(file, "utf8"), change), { fsync: job.sync });
      await release();
    };
  }
  return async (change) => {
    const release = await lockWithRetries(file, job);
    writeFileAtomic.sync(file, changed(readFileSync(file, "utf8"), change), { fsync: job.sync });
    release();
  };
}

/** `lockSync` cannot retry, so it gets the backoff that the accessors have. */
async function lockWithRetries(file: string, { backoffMs }: Job): Promise<() => void> {
  for (let delayMs = backoffMs.initial; ; delayMs = Math.min(2 * delayMs, backoffMs.max)) {
    try {
      return lockfile.lockSync(file, { realpath: false });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
      await sleep((delayMs * (1 + Math.random())) / 2);
    }
  }
}

function advance(board: Board): Board {
  const task = board.tasks[board.count % board.tasks.length];
  if (task) task.attempts++;
  board.count++;
  return board;
}

function holdForever(board: Board): Board {
  say("holding");
  readSync(0, Buffer.alloc(1));
  return board;
}

function say(message: unknown): void {
  const line = Buffer.from(`${JSON.stringify(message)}\n`);
  for (let written = 0; written < line.length;) written += writeSync(1, line, written);
}
