// Runs the tests of the main views in the oldest VS Code that package.json claims, or the files given as arguments.
import { readFileSync } from "node:fs";
import { packagePath } from "../src/base/package-path.js";
import { succeeds } from "./programs.js";

const MAIN_VIEWS = ["e2e/whole-loop.test", "e2e/state-tree.test", "e2e/coordination.test"];

const { engines } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { engines: { vscode: string } };
const env = { ...process.env, FLEETSTATE_VSCODE_VERSION: engines.vscode.replace("^", "") };
const files = process.argv.length > 2 ? process.argv.slice(2) : MAIN_VIEWS;
const node = (...args: string[]): boolean => succeeds(process.execPath, args, { env });

// VS Code is installed first, or files that run side by side would each begin to install it.
const passed =
  node("--import", "tsx", "scripts/install-tools.ts") &&
  node("node_modules/vitest/vitest.mjs", "run", "--project", "e2e", ...files);
if (!passed) process.exitCode = 1;
