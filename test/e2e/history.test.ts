import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { LogPanel } from "../../scripts/vscode/log-panel.js";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { TimeTravel } from "../../scripts/vscode/time-travel.js";
import { buildManifest } from "../../src/codegen/manifest.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { workspace } from "../support/workspace.js";
import { finishedDemo } from "./support/finished-demo.js";
import { useVsCode } from "./support/vscode.js";

const PATIENCE = { timeout: 60_000 };

const vscode = useVsCode({}, { prepare: finishedDemo });
const tree = () => new StateTree(vscode.workbench);
const spec = () => loadSpec(join(vscode.folder, "state-spec.json"));
const text = (file: string) => readFileSync(join(spec().root, file), "utf8");
const locate = (selector: string, hasText?: string | RegExp) => vscode.workbench.page.locator(selector, { hasText });
const answer = (button: string) =>
  locate(".monaco-dialog-box").getByRole("button", { name: button, exact: true }).click();

/** Rows move until the slider is gone and the last of the present's rows is back. */
async function presentShows() {
  await locate(".pane-header", /Time Travel/i).waitFor({ state: "hidden" });
  await expect.poll(() => tree().text(), PATIENCE).toMatch(/^blog-autopilot, .*article.md, writer.*partial-read/s);
  await expect.poll(() => tree().text(), PATIENCE).not.toContain("no value then");
}

/** A row that is redrawn loses its tooltip, so the pointer comes anew each time. */
async function hoverOver(target: Locator) {
  await vscode.workbench.page.mouse.move(700, 10);
  await target.hover();
  return locate(".monaco-hover:visible", /changed/).innerText({ timeout: 8000 });
}

test("the tree's tooltips and the editor's hover say who last changed a field", async () => {
  await tree().show();
  await tree().expand("progress", "errors");
  const row = (await tree().row("errors", "0")).locator(".label-name");
  await expect
    .poll(() => hoverOver(row), PATIENCE)
    .toMatch(/Last changed by researcher \(run night-2, .*revision \d+\)/);
  await vscode.screenshot("history-tooltip");

  await tree().click("errors", "0");
  const field = locate(".view-line span span", '"review"').first();
  await expect.poll(() => hoverOver(field), PATIENCE).toMatch(/Last\schanged\sby\seditor\s\(run\snight-2/);
  await vscode.screenshot("history-hover");
});

test("the slider moves the tree through the past, and a click opens a file as it was", async () => {
  const { workbench } = vscode;
  await tree().press("Time Travel");
  const travel = await TimeTravel.of(workbench);
  await travel.dragTo(0);
  expect(await travel.status()).toMatch(/orchestrator started.* · night-1/s);
  await expect.poll(() => tree().text(), PATIENCE).toMatch(/^Past: blog-autopilot, .*run night-1, in the past/);
  await expect.poll(() => tree().text(), PATIENCE).toContain("progress, no value then");

  while (!(await travel.status()).includes("researcher wrote progress")) {
    const before = await travel.slider.inputValue();
    await travel.slider.press("ArrowRight");
    await expect.poll(() => travel.slider.inputValue(), PATIENCE).not.toBe(before);
  }
  await expect.poll(() => tree().text(), PATIENCE).toMatch(/completed, \["research"\]/);
  await tree().click("completed");
  await expect.poll(() => workbench.activeTab.innerText(), PATIENCE).toMatch(/state \(as of .*\).json/);
  await locate(".view-line", '"research"').waitFor();
  await vscode.screenshot("history-past");

  await locate(".statusbar-item", "Past:").click();
  await presentShows();
});

test("an event in the log shows the state as of then, from where a run can be forked", async () => {
  const { workbench } = vscode;
  await workbench.run("Fleet State: Show Events");
  const log = await LogPanel.inPanel(workbench);
  await log.search("type:state_written partial");
  await log.select("state_written");
  await log.button("Show State as of This Event").click();
  const travel = await TimeTravel.of(workbench);
  expect(await travel.status()).toContain("researcher wrote research as partial (rate limited)");
  await expect.poll(() => tree().text(), PATIENCE).toMatch(/article.md, no value then/);
  await vscode.screenshot("history-event");

  const folder = join(workspace(), "again");
  await travel.button("Fork from Here").click();
  await locate(".quick-input-title", "Fork a Run").waitFor();
  await workbench.answer(folder);
  await workbench.notification("Forked run night-2").waitFor();
  expect(["research.json", "article.md"].map((file) => existsSync(join(folder, "results", file)))).toEqual([
    true,
    false,
  ]);
  await workbench.run("Notifications: Clear All Notifications");
  await travel.button("Back to Now").click();
  await presentShows();
  await workbench.run("View: Toggle Panel Visibility");
});

test("two revisions, and two runs, open in the diff editor", async () => {
  const { workbench } = vscode;
  await tree().choose("Show Revisions", "results", "research.json");
  await locate(".quick-input-title", "Revisions of research").waitFor();
  await vscode.screenshot("history-revisions");
  await workbench.pick("Revision 3: write, partial");
  await workbench.pick("Compare with Another Revision");
  await workbench.pick("Revision 1");
  await expect.poll(() => workbench.activeTab.innerText(), PATIENCE).toContain("research: revision 1 ↔ revision 3");
  await locate(".monaco-diff-editor .view-line", "claim").first().waitFor();

  await workbench.run("Fleet State: Compare Runs");
  await workbench.pick("night-1");
  await locate('.quick-input-box input[placeholder^="Compare night-1"]').waitFor();
  await workbench.pick("night-2");
  await locate(".multiDiffEntry", "article (run night-2)").waitFor();
  await vscode.screenshot("history-runs");
});

test("a rollback shows its diff and asks, refuses if the piece moved meanwhile, and else commits", async () => {
  const { workbench } = vscode;
  const ask = async () => {
    await tree().choose("Roll Back a Piece", "results", "article.md");
    await workbench.pick("Revision 1");
    await locate(".monaco-dialog-box", "Roll article back to revision 1?").waitFor();
  };
  await ask();
  await vscode.screenshot("history-rollback");
  const fleet = openManifest(buildManifest(spec().spec), { root: spec().root });
  await fleet.agent("writer").run(({ state }: any) => state.article.write("Newer."));
  await answer("Roll Back");
  await workbench.notification("article changed after the diff was made").waitFor();
  expect(text("results/article.md")).toBe("Newer.");

  await ask();
  await answer("Roll Back");
  await workbench.notification("Rolled article back, as revision 5").waitFor();
  expect(text("results/article.md")).toMatch(/sourdough/i);
});

test("everything rolls back to before an agent started, and history still rebuilds the files", async () => {
  const { workbench } = vscode;
  await workbench.run("Preferences: Toggle between Light/Dark Themes");
  await workbench.run("Fleet State: Roll Back All State");
  await workbench.pick("Before researcher started");
  await locate(".monaco-dialog-box", /back to just before researcher started.*reviews stays as it is/s).waitFor();
  await vscode.screenshot("history-rollback-all");
  await answer("Roll Back");
  await workbench.notification(/Rolled \d+ pieces back/).waitFor();
  expect(existsSync(join(spec().root, "results/research.json"))).toBe(false);

  await workbench.run("Fleet State: Verify History");
  await workbench.notification("History rebuilds").waitFor();
  await workbench.run("Fleet State: Time Travel");
  const travel = await TimeTravel.of(workbench);
  await travel.dragTo(0.3);
  expect(await travel.status()).toContain("night-1");
  await expect.poll(() => tree().text(), PATIENCE).toMatch(/^Past: .*run night-1/);
  expect(await travel.frame.evaluate("document.querySelector('main').offsetHeight <= innerHeight")).toBe(true);
  await vscode.screenshot("history-light");
});
