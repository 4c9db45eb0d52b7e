// The project's checks: with `--all`, every one. npm has put the project's own programs on PATH.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { LONG_TESTS } from "./long-tests.js";
import { toolPath } from "./programs.js";
import { ensurePython } from "./python.js";
import { runLanes, type Shell, type Step } from "./steps.js";

/** TypeScript 7. The linter needs version 6, and both call their program `tsc`. */
const TSC = "node node_modules/typescript-native/bin/tsc";
const RUFF_OPTIONS = "--config test/python/ruff.toml --no-cache .";

const leftOut = process.argv.includes("--all") ? [] : LONG_TESTS;
const vitest = (project: string): string =>
  ["vitest run --project", project, ...leftOut.map((file) => `--exclude ${file}`)].join(" ");

const python =
  (line: string) =>
  async (shell: Shell): Promise<boolean> =>
    shell(`"${await ensurePython()}" -m ${line}`);

/** VS Code itself drops a key or the focus now and then, so a file that fails gets one more window, and that is said. */
async function testInVsCode(shell: Shell): Promise<boolean> {
  const report = toolPath("e2e-report.json");
  rmSync(report, { force: true });
  if (await shell(`${vitest("e2e")} --reporter=default --reporter=json "--outputFile.json=${report}"`)) return true;
  if (!existsSync(report)) return false;

  const { testResults } = JSON.parse(readFileSync(report, "utf8")) as {
    testResults: { name: string; status: string }[];
  };
  const failed = testResults.filter(({ status }) => status !== "passed").map(({ name }) => `"${name}"`);
  if (failed.length === 0) return false;
  console.log(`\nThese failed, and run once more on their own: ${failed.join(", ")}`);
  return shell(`vitest run --project e2e --no-file-parallelism ${failed.join(" ")}`);
}

const tests: Step[] = [
  ["Package", "npm run -s package"],
  ["Unit tests", vitest("unit")],
  ["Python tests", python("pytest test/python")],
];

const staticChecks: Step[] = [
  ["Format", "prettier --check --log-level warn ."],
  ["Emitted files", "tsx scripts/emit.ts --check"],
  ["Types", `${TSC} -p . && ${TSC} -p src/webview`],
  ["Lint", "eslint --max-warnings 0 ."],
  ["Python format", python(`ruff format --check ${RUFF_OPTIONS}`)],
  ["Python lint", python(`ruff check ${RUFF_OPTIONS}`)],
  ["Python types", python(`mypy --strict --cache-dir "${toolPath("mypy")}" src/runtime/python`)],
];

// Windows of VS Code need both cores, so nothing runs beside them.
const passed =
  (await runLanes(tests, staticChecks, [["Python and VS Code", "tsx scripts/install-tools.ts"]])) &&
  (await runLanes([["Tests in VS Code", testInVsCode]]));
if (!passed) process.exitCode = 1;
if (leftOut.length > 0)
  console.log(`${leftOut.length} long files of tests were left out. npm run test:all runs them too.`);
