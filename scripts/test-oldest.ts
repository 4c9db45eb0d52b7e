// Runs the tests of the main views in the oldest VS Code that package.json claims, or the files given as arguments.
import { readFileSync } from "node:fs";
import { packagePath } from "../src/base/package-path.js";
import { succeeds } from "./programs.js";

const MAIN_VIEWS = ["e2e/whole-loop.test", "e2e/state-tree.test", "e2e/coordination.test"];

const { engines } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { engines: { vscode: string } };
const env = { ...process.env, FLEETSTATE_VSCODE_VERSION: engines.vscode.replace("^", "") };
const files = process.argv.length > 2 ? process.argv.slice(2) : MAIN_VIEWS;
// One window at a time, since the first may have to install VS Code.
const vitest = [packagePath("node_modules", "vitest", "vitest.mjs"), "run", "--project", "e2e", "--maxWorkers", "1"];
if (!succeeds(process.execPath, [...vitest, ...files], { env })) process.exitCode = 1;
