// Every check that the project has, cheapest first. It stops at the first that fails.
import { readFileSync, rmSync } from "node:fs";
import { packagePath } from "../src/base/package-path.js";
import { formatDuration } from "../src/base/quantities.js";
import { succeeds, toolPath } from "./programs.js";
import { pythonSteps } from "./python-steps.js";
import { ensureBrowser } from "./vscode/browser.js";
import { ensureCodeServer } from "./vscode/code-server.js";
import { desktopVsCode } from "./vscode/desktop.js";

/** `npm test` has put the project's own programs on PATH. */
const shell = (line: string) => (): boolean => succeeds(line, [], { shell: true, cwd: packagePath() });

async function ensureVsCode(): Promise<boolean> {
  console.log((await desktopVsCode()) ?? `${ensureCodeServer()} in ${ensureBrowser()}`);
  return true;
}

/** VS Code itself drops a key or the focus now and then, so a file that fails gets one more window, and that is said. */
function testInVsCode(): boolean {
  const report = toolPath("e2e-report.json");
  rmSync(report, { force: true });
  if (shell(`vitest run --project e2e --reporter=default --reporter=json "--outputFile.json=${report}"`)()) return true;

  const { testResults } = JSON.parse(readFileSync(report, "utf8")) as {
    testResults: { name: string; status: string }[];
  };
  const failed = testResults.filter(({ status }) => status !== "passed").map(({ name }) => `"${name}"`);
  if (failed.length === 0) return false;
  console.log(`\nThese failed, and run once more on their own: ${failed.join(", ")}`);
  return shell(`vitest run --project e2e --maxWorkers 1 ${failed.join(" ")}`)();
}

const steps: [name: string, run: () => boolean | Promise<boolean>][] = [
  ["Format", shell("prettier --check --log-level warn .")],
  ["Emitted files", shell("tsx scripts/emit.ts --check")],
  ["Types", shell("tsc -p . && tsc -p src/webview")],
  ["Lint", shell("eslint --max-warnings 0 .")],
  ["Package", shell("npm run -s package")],
  ...pythonSteps,
  ["Unit tests", shell("vitest run --project unit")],
  ["VS Code", ensureVsCode],
  ["Tests in VS Code", testInVsCode],
];

for (const [name, run] of steps) {
  console.log(`\n== ${name}`);
  const start = performance.now();
  const passed = await run();
  console.log(`== ${name} ${passed ? "passed" : "FAILED"} in ${formatDuration(performance.now() - start)}`);
  if (!passed) process.exit(1);
}
