import { succeeds, toolPath } from "./programs.js";
import { ensurePython } from "./python.js";

const RUFF_OPTIONS = ["--config", "test/python/ruff.toml", "--no-cache", "."];

function module(name: string, ...args: string[]): () => Promise<boolean> {
  return async () => succeeds(await ensurePython(), ["-m", name, ...args]);
}

export const pythonSteps: [name: string, run: () => Promise<boolean>][] = [
  ["Python format", module("ruff", "format", "--check", ...RUFF_OPTIONS)],
  ["Python lint", module("ruff", "check", ...RUFF_OPTIONS)],
  ["Python types", module("mypy", "--strict", "--cache-dir", toolPath("mypy"), "src/runtime/python")],
  ["Python tests", module("pytest", "test/python")],
];
