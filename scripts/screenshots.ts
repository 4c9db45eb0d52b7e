// `npm run screenshots [-- blog|research]` takes the manual's pictures: it runs a fleet in real VS Code, and
// photographs what a user would see.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/base/package-path.js";
import { toolPath } from "./programs.js";
import { startResearch } from "./screenshots/research-fleet.js";
import { BoardView, KnowledgeView } from "./vscode/coordination.js";
import { LogPanel } from "./vscode/log-panel.js";
import { MemoryView } from "./vscode/memory.js";
import { SpecEditor } from "./vscode/spec-editor.js";
import { StateTree } from "./vscode/state-tree.js";
import { WhyView } from "./vscode/why.js";
import { openWindow } from "./vscode/window.js";
import { Workbench } from "./vscode/workbench.js";

/** Long enough for fades and smooth scrolling to end. */
const SETTLE_MS = 1500;
const PATIENCE = { timeout: 300_000 };

interface Clip {
  x: number;
  y: number;
  width: number;
  height: number;
}

async function photograph({ page }: Workbench, name: string, clip?: Clip): Promise<void> {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path: packagePath("media", "screenshots", `${name}.png`), clip });
  console.log(`media/screenshots/${name}.png`);
}

async function inWindow(path: string, work: (workbench: Workbench) => Promise<void>): Promise<void> {
  // The tests' cache, so that the model is downloaded once.
  const env = { FLEETSTATE_CACHE_DIR: toolPath("test-indexes") };
  const { page, close } = await openWindow({ path, env, settings: { "remote.autoForwardPorts": false } });
  try {
    const workbench = new Workbench(page);
    await new StateTree(workbench).show();
    await work(workbench);
  } finally {
    await close();
  }
}

async function blog(parent: string): Promise<void> {
  const folder = join(parent, "blog-autopilot");
  cpSync(packagePath("examples", "blog-autopilot"), folder, { recursive: true });
  await inWindow(folder, async (workbench) => {
    const forms = await SpecEditor.open(workbench);
    await forms.showPiece("research");
    await photograph(workbench, "spec-editor");
    await forms.goTo("Diagram");
    await photograph(workbench, "diagram");

    await workbench.run("Fleet State: Run Demo Fleet");
    await workbench.notification("came out blank").getByRole("button", { name: "Ask Why" }).click(PATIENCE);
    await WhyView.of(workbench, "results/article.md");
    const tree = new StateTree(workbench);
    await tree.expand("progress");
    await tree.expand("progress", "errors");
    const log = await LogPanel.inPanel(workbench);
    await log.search("run:night-2 agent:researcher,writer");
    await photograph(workbench, "why");

    await log.search("");
    await log.tab("Timeline");
    await workbench.run("View: Toggle Maximized Panel");
    await photograph(workbench, "timeline", { x: 348, y: 35, width: 1092, height: 280 });
  });
}

async function research(parent: string): Promise<void> {
  const folder = join(parent, "market-research");
  const endRun = await startResearch(folder);
  await inWindow(folder, async (workbench) => {
    await workbench.page.setViewportSize({ width: 1280, height: 640 });
    await workbench.run("View: Toggle Primary Side Bar Visibility");

    await workbench.run("Fleet State: Show Tasks");
    await BoardView.of(workbench, "in_review");
    await photograph(workbench, "board", { x: 48, y: 35, width: 1232, height: 355 });

    await workbench.run("Fleet State: Show Knowledge");
    const knowledge = await KnowledgeView.of(workbench);
    await knowledge.rows.filter({ hasText: "2001" }).click();
    await photograph(workbench, "knowledge");

    await workbench.run("Fleet State: Show Memory");
    const memory = await MemoryView.of(workbench);
    await memory.search.fill("how should a write-up begin?");
    // No keyword of the query is in this lesson, so it comes first only once the model has answered.
    const best = memory.list.getByRole("option").first();
    await best.filter({ hasText: "conclusion" }).click(PATIENCE);
    await photograph(workbench, "memory");
  });
  await endRun();
}

const wanted = process.argv.slice(2);
const parent = mkdtempSync(join(tmpdir(), "screenshots-"));
try {
  for (const [name, take] of Object.entries({ blog, research }))
    if (wanted.length === 0 || wanted.includes(name)) await take(parent);
} finally {
  rmSync(parent, { recursive: true, force: true });
}
