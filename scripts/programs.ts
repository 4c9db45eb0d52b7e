import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { existsSync } from "node:fs";
import which from "which";
import { packagePath } from "../src/base/package-path.js";
import { Refusal } from "../src/base/refusal.js";

/** Where programs that the project installs for itself are kept. Git ignores it. */
export function toolPath(...segments: string[]): string {
  return packagePath(".cache", ...segments);
}

/** The program that `variable` names, else the first of `candidates` that is on PATH or is a path that exists. */
export function findProgram(variable: string, candidates: readonly string[]): string | undefined {
  const named = process.env[variable];
  if (named && !existsSync(named)) throw new Refusal(`${variable} names ${named}, which does not exist.`);
  return named || candidates.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null);
}

/** Runs a program with its output shown, and tells whether it succeeded. */
export function succeeds(program: string, args: readonly string[], options: SpawnSyncOptions = {}): boolean {
  return spawnSync(program, args, { stdio: "inherit", cwd: packagePath(), ...options }).status === 0;
}

/** Runs one of the project's npm scripts, and ends this process if it fails. */
export function runScript(name: string): void {
  if (!succeeds(`npm run -s ${name}`, [], { shell: true })) process.exit(1);
}
