// Takes the README's pictures: it runs the example in real VS Code, and photographs what a user would see.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/base/package-path.js";
import { LogPanel } from "./vscode/log-panel.js";
import { SpecEditor } from "./vscode/spec-editor.js";
import { StateTree } from "./vscode/state-tree.js";
import { WhyView } from "./vscode/why.js";
import { openWindow } from "./vscode/window.js";
import { Workbench } from "./vscode/workbench.js";

/** Long enough for fades and smooth scrolling to end. */
const SETTLE_MS = 1500;

const parent = mkdtempSync(join(tmpdir(), "screenshots-"));
const folder = join(parent, "blog-autopilot");
cpSync(packagePath("examples", "blog-autopilot"), folder, { recursive: true });
const { page, close } = await openWindow({ path: folder, settings: { "remote.autoForwardPorts": false } });
const workbench = new Workbench(page);

async function photograph(name: string, clip?: { x: number; y: number; width: number; height: number }): Promise<void> {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path: packagePath("media", "screenshots", `${name}.png`), clip });
  console.log(`media/screenshots/${name}.png`);
}

try {
  const tree = new StateTree(workbench);
  await tree.show();
  const forms = await SpecEditor.open(workbench);
  await forms.showPiece("research");
  await photograph("spec-editor");
  await forms.goTo("Diagram");
  await photograph("diagram");

  await workbench.run("Fleet State: Run Demo Fleet");
  await workbench.notification("came out blank").getByRole("button", { name: "Ask Why" }).click({ timeout: 180_000 });
  await WhyView.of(workbench, "results/article.md");
  await tree.expand("progress");
  await tree.expand("progress", "errors");
  const log = await LogPanel.inPanel(workbench);
  await log.search("run:night-2 agent:researcher,writer");
  await photograph("why");

  await log.search("");
  await log.tab("Timeline");
  await workbench.run("View: Toggle Maximized Panel");
  await photograph("timeline", { x: 348, y: 35, width: 1092, height: 280 });
} finally {
  await close();
  rmSync(parent, { recursive: true, force: true });
}
