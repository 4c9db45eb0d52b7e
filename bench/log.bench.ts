// The log engine against its peers. `--quick` leaves out 10 million events, and appends for 5 s instead of a minute.
import { execFile } from "node:child_process";
import { createReadStream, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { LogSet } from "../src/log/index/log-set.js";
import { LogReader } from "../src/log/log-reader.js";
import { measureAppends } from "./log/appends.js";
import { benchFolder, generatedLog, type LogDialect, RARE_TEXT, runName } from "./log/generate-log.js";
import { duckDb, fleetstate, grepCount, readlineCount } from "./log/peers.js";
import { type Contestant, race } from "./log/race.js";
import { printTable, verdict } from "./report.js";

type TableRow = (string | number)[];

const isQuick = process.argv.includes("--quick");
const cache = (process.env.FLEETSTATE_CACHE_DIR = join(benchFolder(), "cache"));
const clearCache = (): void => rmSync(cache, { recursive: true, force: true });
const duck = duckDb();
const aim = (met: boolean): string => (met ? "met" : "missed");

async function firstRows(log: string): Promise<TableRow[]> {
  const opening = (path: string): Contestant => ({
    prepare: () => sleep(50).then(clearCache),
    work: async () => {
      using reader = new LogReader({ paths: [path] });
      return (await reader.lastRows(50)).length;
    },
  });
  const [ours = NaN, small = NaN] = await race(7, [opening(log), opening(generatedLog(1000))]);
  return [
    [
      "Last rows, no index yet",
      ours,
      "1,000 events",
      small,
      small / ours,
      verdict(ours <= small * 1.5),
      aim(ours <= small * 1.1),
    ],
  ];
}

async function coldStats(log: string, dialect: LogDialect, tries: number): Promise<TableRow[]> {
  // Or whoever goes first would read the log from disk for the others.
  await finished(createReadStream(log, { highWaterMark: 1 << 22 }).resume());
  const [ours = NaN, readline = NaN, duckTime] = await race(tries, [
    { prepare: clearCache, work: () => (JSON.parse(fleetstate("stats", log, "--json")) as { events: number }).events },
    { work: () => readlineCount(log) },
    ...(duck ? [{ work: () => duck(log, dialect) }] : []),
  ]);
  const factor = dialect === "own" ? 3 : 2;
  return [
    ["Cold `stats`", ours, "readline + JSON.parse", readline, readline / ours, verdict(readline >= ours * factor), ""],
    duckTime === undefined
      ? ["Cold `stats`", ours, "DuckDB is absent", "", "", "", ""]
      : ["Cold `stats`", ours, "DuckDB", duckTime, duckTime / ours, "", aim(ours < duckTime)],
  ];
}

async function searches(log: string, dialect: LogDialect, isLargest: boolean): Promise<TableRow[]> {
  using reader = new LogReader({ paths: [log] });
  await reader.settled();
  const inReader = (query: string): Contestant => ({
    prepare: () => reader.setQuery(""),
    work: async () => {
      await reader.setQuery(query);
      await reader.settled();
      return (await reader.page(-50, 50)).matches;
    },
  });
  const hour = dialect === "own" ? "2026-03-01T03:" : '"ts": 177233[45]';
  const filters: [role: string, query: string, pattern: string][] = [
    ["agent", "agent:writer", '"writer"'],
    ["run", `run:${runName(500_000)}`, `"${runName(500_000)}"`],
    ["type", "type:failed", '"failed"'],
    ["time", `after:2026-03-01T03:00Z before:2026-03-01T${dialect === "own" ? "04:00" : "03:33:20"}Z`, hour],
  ];
  const rows: TableRow[] = [];
  for (const [role, query, pattern] of filters) {
    const [grep = NaN, ours = NaN, command] = await race(isLargest ? 2 : 3, [
      { work: () => grepCount("-c", pattern, log) },
      inReader(query),
      ...(isLargest ? [{ work: () => Number(fleetstate("events", log, "--count", "--query", query)) }] : []),
    ]);
    rows.push([`Filter on ${role}`, ours, "grep -c", grep, grep / ours, verdict(grep >= ours * 10), ""]);
    if (command)
      rows.push(["The same by `events`", command, "grep -c", grep, grep / command, verdict(grep >= command * 3), ""]);
  }

  const text = RARE_TEXT.toLowerCase();
  const [grep = NaN, ...ours] = await race(3, [
    { work: () => grepCount("-ci", text, log) },
    inReader(`"${text}"`),
    { work: () => Number(fleetstate("events", log, "--count", "--query", `"${text}"`)) },
  ]);
  const textRow = (time: number, index: number): TableRow => {
    const what = index === 0 ? "Text search" : "The same by `events`";
    return [what, time, "grep -ci", grep, grep / time, verdict(time <= grep * 3), aim(time <= grep)];
  };
  return [...rows, ...ours.map(textRow)];
}

/** What the heap and the array buffers grow by while an index is held. */
async function indexBytes(log: string): Promise<number> {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  const used = async (): Promise<number> => {
    collect();
    await sleep(200);
    collect();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  };
  const before = await used();
  using set = new LogSet({ paths: [log], mapping: {}, patienceMs: 0 });
  await set.refresh();
  return (await used()) - before;
}

function writeLogs(dialect: LogDialect, sizes: number[]): Promise<unknown> {
  const script = join(import.meta.dirname, "log", "write-logs.ts");
  return promisify(execFile)(process.execPath, [...process.execArgv, script, dialect, ...sizes.map(String)]);
}

const sizes = isQuick ? [1e6] : [1e6, 10e6];
const dialects = ["own", "foreign"] as const;
await Promise.all(dialects.map((dialect) => writeLogs(dialect, sizes)));

const memory: TableRow[] = [];
for (const events of sizes) {
  for (const dialect of dialects) {
    const log = generatedLog(events, dialect);
    const title = `${events / 1e6} million events, ${dialect} dialect`;
    const rows = [
      ...(await firstRows(log)),
      ...(await coldStats(log, dialect, events > 1e6 ? 1 : 3)),
      ...(await searches(log, dialect, events > 1e6)),
    ];
    printTable(title, ["What", "ms", "Against", "ms", "Times as fast", "Must", "Aim"], rows);
    const bytes = (await indexBytes(log)) / events;
    memory.push([title, bytes, verdict(bytes <= 48), aim(bytes <= 24)]);
  }
}
printTable("Memory of the index", ["Log", "Bytes an event", "Must", "Aim"], memory);
await measureAppends(isQuick ? 5 : 60);
