import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { packagePath } from "../src/base/package-path.js";
import { Refusal } from "../src/base/refusal.js";
import { toolPath } from "./programs.js";

const CANDIDATES = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "python3.10"];
const REQUIREMENTS = packagePath("test", "python", "requirements.txt");
const PROBE = "import sys; assert sys.version_info >= (3, 10); print(sys.executable); print(sys.version)";
const INSTALL_MINUTES = 10;

let prepared: Promise<string> | undefined;

/**
 * The interpreter of an environment with the packages that the tests pin. It is made in `.cache`
 * on first use, from the Python that `FLEETSTATE_PYTHON` names, or else the first on PATH that is 3.10 or later.
 */
export function ensurePython(): Promise<string> {
  return (prepared ??= prepare());
}

async function prepare(): Promise<string> {
  const base = findPython();
  const key = createHash("sha256").update(base.identity).update(readFileSync(REQUIREMENTS)).digest("hex");
  const folder = toolPath(`python-${key.slice(0, 12)}`);
  const interpreter = join(folder, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  const stamp = join(folder, "installed");
  if (existsSync(stamp)) return interpreter;

  // Test files run side by side, and each may be the first to ask.
  mkdirSync(toolPath(), { recursive: true });
  const release = await lockfile.lock(folder, {
    realpath: false,
    stale: INSTALL_MINUTES * 60_000,
    retries: { retries: INSTALL_MINUTES * 60, factor: 1, minTimeout: 1000 },
  });
  try {
    if (existsSync(stamp)) return interpreter;
    rmSync(folder, { recursive: true, force: true });
    run(base.program, ["-m", "venv", folder]);
    run(interpreter, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", REQUIREMENTS]);
    writeFileSync(stamp, "");
    return interpreter;
  } finally {
    await release();
  }
}

function findPython(): { program: string; identity: string } {
  const named = process.env["FLEETSTATE_PYTHON"];
  for (const program of named ? [named] : CANDIDATES) {
    const { status, stdout } = spawnSync(program, ["-c", PROBE], { encoding: "utf8" });
    if (status === 0) return { program, identity: stdout };
  }
  throw new Refusal(
    named
      ? `FLEETSTATE_PYTHON names ${named}, which is not Python 3.10 or later.`
      : "No Python 3.10 or later is on PATH. Install one, or name it in FLEETSTATE_PYTHON.",
  );
}

function run(program: string, args: string[]): void {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8" });
  if (status !== 0) throw new Refusal(`${program} ${args.join(" ")} failed:\n${error?.message ?? stdout + stderr}`);
}
