// Starts a run, and all its agents at once. Each waits for its own turn.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { openFleet } from "./generated/fleet/index.js";

const python = process.env.FLEET_PYTHON ?? (process.platform === "win32" ? "python" : "python3");
const fleet = openFleet();
const stopping = new AbortController();
process.once("SIGTERM", () => stopping.abort());

async function launch(program: string, ...args: string[]): Promise<void> {
  const env = { ...process.env, ...fleet.env };
  const child = spawn(program, args, { cwd: import.meta.dirname, env, stdio: "inherit", signal: stopping.signal });
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error(`${args.at(-1)} exited with ${code}.`);
}

await fleet.startRun();
await Promise.all([
  launch(process.execPath, ...process.execArgv, "agents/supervisor.ts"),
  launch(process.execPath, ...process.execArgv, "agents/researcher.ts"),
  launch(python, "-m", "agents.researcher"),
  launch(python, "-m", "agents.writer"),
]).finally(() => stopping.abort());
