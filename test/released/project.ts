import { spawnSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { CACHE } from "../mcp/connect.js";
import { CLI, fleetstate } from "../support/cli.js";
import { createFolder } from "../support/workspace.js";

/** One folder for each release, which is never edited once that release is out. */
export const RELEASES = join(import.meta.dirname, "fixtures");

/** A copy of a release's project, with accessors from today's generator. The caller removes it. */
export function copyProject(release: string): string {
  const project = createFolder({ "package.json": { type: "module" } });
  cpSync(join(RELEASES, release), project, { recursive: true });
  symlinkSync(packagePath("node_modules"), join(project, "node_modules"), "junction");
  outputOf(fleetstate(project, ["generate"]));
  return project;
}

/** Runs one of the project's programs, and gives what it printed. */
export async function runProgram(project: string, file: string, ...args: string[]) {
  const [program, ...flags] = file.endsWith(".py") ? [await ensurePython()] : [process.execPath, "--import", "tsx"];
  const env = { ...process.env, ...CACHE, FLEETSTATE_BIN: CLI };
  return outputOf(spawnSync(program, [...flags, file, ...args], { cwd: project, env, encoding: "utf8" }));
}

export function outputOf({ status, stdout, stderr }: { status: number | null; stdout: string; stderr: string }) {
  if (status !== 0) throw new Error(`Exit code ${status}:\n${stdout}${stderr}`);
  return stdout;
}
