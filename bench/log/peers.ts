// What the log engine is measured against. Each runs as a process of its own, as the command line does.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/base/package-path.js";
import { benchFolder, type LogDialect } from "./generate-log.js";

/** Standard output is a pipe, since grep stops at the first match when it writes to /dev/null. */
export function run(command: string, args: string[], env: NodeJS.ProcessEnv = {}): string {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    // Node reads that file of certificates as it starts, which can take longer than a whole query.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status !== 0) throw new Error(`${command} ${args[0]} failed: ${error?.message ?? stderr}`);
  return stdout;
}

export function fleetstate(...args: string[]): string {
  return run(process.execPath, [packagePath("dist", "cli.js"), ...args]);
}

export function grepCount(flags: string, text: string, log: string): number {
  return Number(run("grep", [flags, text, log]));
}

/** Only parses and counts, which is less than `stats` does. */
export function readlineCount(log: string): number {
  const script = `
    let events = 0;
    require("node:readline")
      .createInterface({ input: require("node:fs").createReadStream(process.argv[1]), crlfDelay: Infinity })
      .on("line", (line) => { if (JSON.parse(line)) events++; })
      .on("close", () => console.log(events));`;
  return Number(run(process.execPath, ["-e", script, log]));
}

const DUCKDB_COLUMNS = { own: "timestamp agent_id run_id event_type", foreign: "ts actor sessionId kind" };

/** Counts events while working out what `stats` does. Nothing if DuckDB cannot be installed from PyPI. */
export function duckDb(): ((log: string, dialect: LogDialect) => number) | undefined {
  const folder = join(benchFolder(), "duckdb");
  if (!existsSync(folder))
    spawnSync("python3", ["-m", "pip", "install", "--quiet", "--target", folder, "duckdb"], { timeout: 90_000 });
  if (!existsSync(join(folder, "duckdb"))) return undefined;
  return (log, dialect) => {
    const [time, agent, runId, type] = DUCKDB_COLUMNS[dialect].split(" ");
    const query = `select count(*), list(distinct ${agent}), list(distinct ${runId}), histogram(${type}),
      min(${time})::text, max(${time})::text from read_json(?)`;
    const script = `import duckdb, sys
db = duckdb.connect()
db.execute("set enable_progress_bar = false")
print(db.execute(sys.argv[1], [sys.argv[2]]).fetchone()[0])`;
    return Number(run("python3", ["-c", script, query, log], { PYTHONPATH: folder }));
  };
}
