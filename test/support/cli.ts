import { spawnSync } from "node:child_process";
import { packagePath } from "../../src/base/package-path.js";

export const CLI = packagePath("dist", "cli.js");

/** Runs the built command line, as a user would. */
export function fleetstate(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...process.env, FLEETSTATE_CACHE_DIR: packagePath(".cache", "test-indexes"), ...env },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  return { status, stdout, stderr };
}
