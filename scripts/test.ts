// Every check that the project has, cheapest first. It stops at the first that fails.
import { packagePath } from "../src/base/package-path.js";
import { formatDuration } from "../src/base/quantities.js";
import { succeeds } from "./programs.js";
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

const steps: [name: string, run: () => boolean | Promise<boolean>][] = [
  ["Format", shell("prettier --check --log-level warn .")],
  ["Emitted files", shell("tsx scripts/emit.ts --check")],
  ["Types", shell("tsc -p . && tsc -p src/webview")],
  ["Lint", shell("eslint --max-warnings 0 .")],
  ["Package", shell("npm run -s package")],
  ...pythonSteps,
  ["Unit tests", shell("vitest run --project unit")],
  ["VS Code", ensureVsCode],
  ["Tests in VS Code", shell("vitest run --project e2e")],
];

for (const [name, run] of steps) {
  console.log(`\n== ${name}`);
  const start = performance.now();
  const passed = await run();
  console.log(`== ${name} ${passed ? "passed" : "FAILED"} in ${formatDuration(performance.now() - start)}`);
  if (!passed) process.exit(1);
}
