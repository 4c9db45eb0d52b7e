// `npm run bench -- writes [--quick] [--only=TABLE,…]`. docs/benchmarks.md says what each table measures.
import { closeSync, fsyncSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median, percentile, printTable, verdict } from "./report.js";
import { type Contender, Contest, type Heat, type Result } from "./writes/contest.js";

const QUICK = process.argv.includes("--quick");
const ONLY = process.argv
  .find((flag) => flag.startsWith("--only="))
  ?.split(/[=,]/)
  .slice(1);
const ROUNDS = QUICK ? 1 : 3;
const HEAT_MS = QUICK ? 500 : 1000;
const PACED_MS = QUICK ? 1000 : 3000;
const KILLS = QUICK ? 3 : 9;
const LOG_EVENTS = QUICK ? 1_000_000 : 10_000_000;
/** Enough for V8 to compile the hot code of one process. Many share it, or the warming would outlast the heat. */
const WARM_UPS = 300;
/** Between two runs, writes that cost the same can differ by this much. */
const SAME_COST = 1.25;

const TYPESCRIPT: Contender = { name: "TypeScript accessors", language: "node", method: "accessors" };
const ASYNC_PEER: Contender = { name: "proper-lockfile, async calls", language: "node", method: "async peer" };
const SYNC_PEER: Contender = { name: "proper-lockfile, sync calls", language: "node", method: "sync peer" };
const PYTHON: Contender = { name: "Python accessors", language: "python", method: "accessors" };
const FILELOCK: Contender = { name: "filelock, polling at 1 ms", language: "python", method: "filelock" };
const SQLITE: Contender = { name: "SQLite in WAL mode, from Python", language: "python", method: "sqlite" };
const USUAL_PEER: Contender = {
  ...ASYNC_PEER,
  name: "proper-lockfile, async calls, retrying at 100 to 400 ms",
  backoffMs: { initial: 100, max: 400 },
};
const USUAL_FILELOCK: Contender = {
  ...FILELOCK,
  name: "filelock, polling at its default 50 ms",
  backoffMs: { initial: 50, max: 50 },
};

const targets: (string | number)[][] = [];

function target(what: string, ratio: number, met: boolean): void {
  targets.push([what, ratio, verdict(met)]);
}

/** The contenders take turns in each round, so that a slow spell of the machine falls on all of them. */
async function heats(contest: Contest, contenders: Contender[], heat: Heat): Promise<(of: Contender) => Result[]> {
  const results = new Map(contenders.map((contender) => [contender, [] as Result[]]));
  const warmUps = Math.ceil(WARM_UPS / heat.processes);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [contender, list] of results) list.push(await contest.race(contender, { warmUps, ...heat }));
  }
  return (contender) => results.get(contender) ?? [];
}

async function throughput(contest: Contest, isSynced: boolean, counts: number[]): Promise<void> {
  const contenders = [TYPESCRIPT, ASYNC_PEER, SYNC_PEER, PYTHON, FILELOCK, SQLITE];
  const rows = new Map(contenders.map((contender) => [contender, [contender.name] as (string | number)[]]));
  for (const processes of counts) {
    const results = await heats(contest, contenders, { processes, durationMs: HEAT_MS });
    const rate = (contender: Contender) => median(results(contender).map((result) => result.perSecond));
    for (const [contender, row] of rows) row.push(rate(contender));
    const ratio = rate(TYPESCRIPT) / rate(ASYNC_PEER);
    if (!isSynced) target(`TypeScript's rate over the async peer's at ${processes}: 1 or more`, ratio, ratio >= 1);
  }
  const header = ["Processes", ...counts.map(String)];
  printTable(`Updates a second, ${isSynced ? "with" : "without"} fsync`, header, [...rows.values()]);
}

async function pacedWaits(contest: Contest): Promise<void> {
  const contenders = [TYPESCRIPT, USUAL_PEER, ASYNC_PEER, SYNC_PEER, PYTHON, USUAL_FILELOCK, FILELOCK];
  const results = await heats(contest, contenders, { processes: 8, pauseMs: 40, durationMs: PACED_MS });
  const waits = (contender: Contender) => results(contender).flatMap((result) => result.waitsMs);
  const p99 = (contender: Contender) => percentile(waits(contender), 0.99);
  printTable(
    "Milliseconds from call to return, for 8 writers that each pause 40 ms on average",
    ["Writer", "Updates", "Median", "p99"],
    contenders.map((each) => [each.name, waits(each).length, median(waits(each)), p99(each)]),
  );
  for (const [ours, peer] of [
    [TYPESCRIPT, USUAL_PEER],
    [PYTHON, USUAL_FILELOCK],
  ] as const) {
    target(`p99 of ${ours.name} over ${peer.name}: 1/3 or less`, p99(ours) / p99(peer), p99(ours) <= p99(peer) / 3);
  }
}

async function recovery(contest: Contest): Promise<void> {
  const times = new Map<Contender, number>();
  for (const contender of [TYPESCRIPT, PYTHON, FILELOCK]) {
    const samples: number[] = [];
    for (let kill = 0; kill < KILLS; kill++) samples.push(await contest.recovery(contender));
    times.set(contender, median(samples));
  }
  // These only wait for their lock to go stale, so they can do it side by side.
  const peer = median(await Promise.all(Array.from({ length: KILLS }, () => contest.recovery(ASYNC_PEER))));
  const rows = [...times.set(ASYNC_PEER, peer)].map(([{ name }, ms]) => [name, ms]);
  printTable("Milliseconds from the kill of a holder to the next write", ["Writer", `Median of ${KILLS}`], rows);
  for (const ours of [TYPESCRIPT, PYTHON]) {
    const ratio = (times.get(ours) ?? NaN) / peer;
    target(`Recovery of ${ours.name} over proper-lockfile's: 0.01 or less`, ratio, ratio <= 0.01);
  }
}

async function besideLongLog(contest: Contest): Promise<void> {
  const root = contest.newRoot();
  writeLog(join(root, "events.jsonl"));
  const rows: (string | number)[][] = [];
  for (const contender of [TYPESCRIPT, PYTHON]) {
    for (const name of [".fleet", ".board.json.head"]) rmSync(join(root, name), { recursive: true, force: true });
    const first = median((await contest.race(contender, { processes: 1, root })).waitsMs);
    const [empty, long]: [number[], number[]] = [[], []];
    const heat = { processes: 1, warmUps: WARM_UPS, durationMs: HEAT_MS };
    for (let round = 0; round < ROUNDS; round++) {
      empty.push(median((await contest.race(contender, heat)).waitsMs));
      long.push(median((await contest.race(contender, { ...heat, root })).waitsMs));
    }
    rows.push([contender.name, median(empty), median(long), first]);
    const ratio = median(long) / median(empty);
    target(`A write of ${contender.name} beside the long log over the new one: about 1`, ratio, ratio <= SAME_COST);
  }
  const header = ["Writer", "New log", `${LOG_EVENTS.toLocaleString("en-US")} events`, "First write beside them"];
  printTable("Median milliseconds for a write", header, rows);
}

function writeLog(path: string): void {
  const perBlock = 10_000;
  const event = { timestamp: new Date(0), agent_id: "writer", run_id: "default", event_type: "tick", payload: {} };
  const block = Buffer.from(`${JSON.stringify(event)}\n`.repeat(perBlock));
  const fd = openSync(path, "w");
  for (let written = 0; written < LOG_EVENTS; written += perBlock) writeFileSync(fd, block);
  // Otherwise the disk would still be busy with it during the heats.
  fsyncSync(fd);
  closeSync(fd);
}

const folder = mkdtempSync(join(tmpdir(), "fleetstate-writes-"));
try {
  const contest = await Contest.prepare(folder, false);
  const tables = new Map([
    ["rate", () => throughput(contest, false, [1, 8, 32])],
    ["fsync", async () => throughput(await Contest.prepare(folder, true), true, QUICK ? [1] : [1, 8])],
    ["paced", () => pacedWaits(contest)],
    ["kill", () => recovery(contest)],
    ["log", () => besideLongLog(contest)],
  ]);
  for (const name of ONLY ?? tables.keys()) {
    const table = tables.get(name);
    if (!table) throw new Error(`There is no table ${name}. There are: ${[...tables.keys()].join(", ")}.`);
    await table();
  }
  printTable("Targets", ["Target", "Measured", "Verdict"], targets);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
