// The log panel in real VS Code. --quick leaves out the logs of ten million events, and appends for 10 s.
// --only=NAME,NAME runs some of: first-rows, filter, latency, flood.
import { execSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/base/package-path.js";
import { toolPath } from "../scripts/programs.js";
import { openWindow } from "../scripts/vscode/window.js";
import { Workbench } from "../scripts/vscode/workbench.js";
import { filter } from "./panel/filter.js";
import { firstRows } from "./panel/first-rows.js";
import { flood } from "./panel/flood.js";
import { latency } from "./panel/latency.js";
import { Stage } from "./panel/stage.js";

const quick = process.argv.includes("--quick");
const only = process.argv.find((flag) => flag.startsWith("--only="))?.slice("--only=".length);
const parts = { flood, latency, "first-rows": firstRows, filter };

execSync("npm run -s package", { cwd: packagePath(), stdio: "ignore" });
const home = realpathSync(mkdtempSync(join(tmpdir(), "fleetstate-bench-")));
const [workspace, cache] = [join(home, "workspace"), join(home, "cache")];
mkdirSync(workspace);
writeFileSync(join(workspace, "events.jsonl"), "");

const window = await openWindow({ path: workspace, env: { FLEETSTATE_CACHE_DIR: cache } });
try {
  const stage = await Stage.set(new Workbench(window.page), { home, workspace, cache, quick });
  for (const [name, part] of Object.entries(parts)) {
    if (only && !only.split(",").includes(name)) continue;
    await part(stage);
    console.log(`Load average: ${loadavg()[0]?.toFixed(1)}\n`);
  }
} catch (error) {
  await window.page.screenshot({ path: toolPath("screenshots", "failed-panel-benchmark.png") });
  throw error;
} finally {
  await window.close();
  rmSync(home, { recursive: true, force: true });
}
