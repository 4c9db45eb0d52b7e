import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { fleetstate } from "../support/cli.js";

/** Copies the example to a folder, and does what its README says comes before `npm start`. */
export async function researchTeam(folder: string) {
  cpSync(packagePath("examples", "research-team"), folder, { recursive: true });
  symlinkSync(packagePath("node_modules"), join(folder, "node_modules"), "junction");
  expect(fleetstate(folder, ["generate"])).toMatchObject({ status: 0, stderr: "" });
  const python = await ensurePython();

  function start([program, ...args]: string[], variables = {}) {
    const env = { ...process.env, FLEET_PYTHON: python, BEAT_MS: "50", ...variables };
    const child = spawn(program, args, { cwd: folder, env });
    onTestFinished(() => void child.kill());
    const output = { stdout: "", stderr: "" };
    child.stdout.on("data", (chunk) => (output.stdout += chunk));
    child.stderr.on("data", (chunk) => (output.stderr += chunk));
    return { output, ended: once(child, "close").then(([status]) => ({ status, ...output })) };
  }
  return { start, python };
}
