import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished } from "vitest";
import { compact } from "../../src/fleet/compact/compactor.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { workspace } from "../support/workspace.js";

const INTERRUPT = join(import.meta.dirname, "interrupt.cjs");
export const compactIn = (root: string) => compact(loadSpec(join(root, "state-spec.json")));

export function launch(root: string, [program, ...args]: string[], env = {}) {
  const cache = workspace();
  const child = spawn(program!, args, {
    cwd: root,
    env: { ...process.env, FLEETSTATE_CACHE_DIR: cache, ROOT: root, ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (data) => (output.stdout += data));
  child.stderr.on("data", (data) => (output.stderr += data));
  const ended = once(child, "close").then(([status]) => ({ status, ...output }));
  const resume = () => (child.stdin.end("\n"), ended);
  return { child, output, ended, resume };
}

export const node = (...args: string[]) => [process.execPath, "--require", INTERRUPT, ...args];

export async function pausedAt(step: string, root: string, ...args: string[]) {
  const paused = launch(root, node(...args), { AT: step, ACT: "pause" });
  await expect.poll(() => paused.output.stderr).toContain("struck");
  return paused;
}

/** Spares the wait for a dead or paused compaction's lock to go stale. */
export function ageLock(root: string): void {
  const lock = join(root, ".fleet/compact.lock");
  if (existsSync(lock)) utimesSync(lock, 0, 0);
}

/** A script in which `me` is the agent `a`. */
export function agentScript(fleet: { manifest: object }, body: string): string {
  const outfile = join(workspace(), "agent.mjs");
  const contents = `import { openManifest } from "../../src/runtime/typescript/fleet.js";
    await openManifest(${JSON.stringify(fleet.manifest)}, { root: "." }).agent("a").run(async (me) => { ${body} });`;
  buildSync({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    platform: "node",
    format: "esm",
    outfile,
  });
  return outfile;
}
