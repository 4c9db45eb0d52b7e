// Runs the fleet for two nights. Every agent is a process of its own, and they share nothing but files.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { openFleet } from "../generated/fleet/index.js";
import { think } from "./script.js";

const fleet = openFleet();
const python = findPython();
const stopping = new AbortController();
process.once("SIGTERM", () => stopping.abort());

await night();
await think(3);
await night({ SEARCH_QUOTA: "0" });

async function night(conditions: NodeJS.ProcessEnv = {}): Promise<void> {
  const last = Number(/^night-(\d+)$/.exec(fleet.runId)?.[1] ?? 0);
  await fleet.startRun({ id: `night-${last + 1}` });
  console.log(`${fleet.runId} begins.`);

  await fleet.agent("orchestrator").run(async (me) => {
    await launch("researcher", conditions);
    // These two work at once, and both update state.json.
    await Promise.all([launch("writer"), launch("illustrator")]);
    await launch("editor");

    const progress = await me.state.progress.read();
    const article = await me.state.article.read();
    console.log(`${fleet.runId} published ${article.length} characters. Completed: ${progress.completed.join(", ")}.`);
  });
}

async function launch(agent: string, conditions: NodeJS.ProcessEnv = {}): Promise<void> {
  const [program, ...args] =
    agent === "editor" && python
      ? [python, "-m", "agents.editor"]
      : [process.execPath, ...process.execArgv, join(import.meta.dirname, `${agent}.ts`)];
  const child = spawn(program, args, {
    cwd: join(import.meta.dirname, ".."),
    env: { ...process.env, ...fleet.env, ...conditions },
    stdio: "inherit",
    signal: stopping.signal,
  });
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error(`The ${agent} exited with ${code}.`);
}

function findPython(): string | undefined {
  const probe = "import sys, pydantic, generated.fleet_py; assert sys.version_info >= (3, 10)";
  const candidates = process.env.FLEET_PYTHON ? [process.env.FLEET_PYTHON] : ["python3", "python"];
  const cwd = join(import.meta.dirname, "..");
  const found = candidates.find((program) => spawnSync(program, ["-c", probe], { cwd }).status === 0);
  console.log(
    found
      ? `The editor runs in Python (${found}).`
      : "The editor runs in TypeScript: no Python 3.10+ with pydantic 2 was found.",
  );
  return found;
}
