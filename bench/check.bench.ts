// `fleetstate check` against readline + JSON.parse of the same log. With --large, also at ten times the events.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/base/package-path.js";
import { type Workload, writeFleet } from "./check-log.js";
import { median, printTable, verdict } from "./report.js";

const EVENTS = 1_000_000;
const ROUNDS = 5;
const WORKLOADS: Workload[] = [
  { name: "accessors", dialect: "accessors", filesForEachRun: false },
  { name: "hand-written", dialect: "hand-written", filesForEachRun: false },
  { name: "another dialect", dialect: "other", filesForEachRun: false },
  { name: "accessors, new files in each run", dialect: "accessors", filesForEachRun: true },
];

const PEER = `
  import { createReadStream } from "node:fs";
  import { createInterface } from "node:readline";
  for await (const line of createInterface({ input: createReadStream("events.jsonl"), crlfDelay: Infinity })) JSON.parse(line);`;
const REPORT_USAGE = `process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;

interface Cost {
  seconds: number;
  cpuSeconds: number;
  megabytes: number;
}

function run(folder: string, args: string[]): Cost & { stdout: string } {
  const began = performance.now();
  const usage = ["--import", `data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`];
  const { stdout, stderr } = spawnSync(process.execPath, [...usage, ...args], { cwd: folder, encoding: "utf8" });
  const seconds = (performance.now() - began) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr) as NodeJS.ResourceUsage;
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1000, stdout };
}

function medianOf(costs: Cost[]): Cost {
  const of = (key: keyof Cost): number => median(costs.map((cost) => cost[key]));
  return { seconds: of("seconds"), cpuSeconds: of("cpuSeconds"), megabytes: of("megabytes") };
}

/** Gives `use` a way to run the peer and the check on a new log. The check must find the planted faults and no others. */
function withLog<Result>(
  workload: Workload,
  count: number,
  use: (peer: () => Cost, check: () => Cost) => Result,
): Result {
  const folder = mkdtempSync(join(tmpdir(), "fleetstate-bench-"));
  try {
    const { events, faults } = writeFleet(folder, count, workload);
    const check = (): Cost => {
      const cost = run(folder, [packagePath("dist", "cli.js"), "check", "--json"]);
      const report = JSON.parse(cost.stdout) as { events: number; findings: { count: number }[] };
      if (report.events === events && report.findings.map((finding) => finding.count).join() === String(faults))
        return cost;
      throw new Error(`Expected ${faults} partial reads in ${events} events, and got: ${cost.stdout}`);
    };
    return use(() => run(folder, ["--input-type=module", "--eval", PEER]), check);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const results = WORKLOADS.map((workload) =>
  withLog(workload, EVENTS, (peer, check) => {
    const pairs = Array.from({ length: ROUNDS }, () => [peer(), check()] as const);
    return { workload, peer: medianOf(pairs.map(([cost]) => cost)), check: medianOf(pairs.map(([, cost]) => cost)) };
  }),
);
printTable(
  "check on 1M events",
  ["Log", "readline + JSON.parse (s)", "check (s)", "Ratio", "Ratio of CPU time", "Peak memory (MB)", "Ratio ≤ 1"],
  results.map(({ workload, peer, check }) => [
    workload.name,
    peer.seconds,
    check.seconds,
    check.seconds / peer.seconds,
    check.cpuSeconds / peer.cpuSeconds,
    check.megabytes,
    verdict(check.seconds <= peer.seconds),
  ]),
);

if (process.argv.includes("--large")) {
  const { workload, check: small } = results.at(-1)!;
  const large = withLog(workload, EVENTS * 10, (_peer, check) => check());
  const [time, memory] = [large.cpuSeconds / small.cpuSeconds, large.megabytes / small.megabytes];
  printTable(
    `check from 1M to 10M events (${workload.name})`,
    ["", "1M", "10M", "Ratio", "Target", ""],
    [
      ["CPU time (s)", small.cpuSeconds, large.cpuSeconds, time, "≤ 12", verdict(time <= 12)],
      ["Peak memory (MB)", small.megabytes, large.megabytes, memory, "≤ 2", verdict(memory <= 2)],
    ],
  );
}
