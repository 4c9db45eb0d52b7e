import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { Keyboard } from "../../scripts/vscode/keyboard.js";
import { LogPanel } from "../../scripts/vscode/log-panel.js";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { TimeTravel } from "../../scripts/vscode/time-travel.js";
import { WhyView } from "../../scripts/vscode/why.js";
import { buildManifest } from "../../src/codegen/manifest.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { editedText } from "../../src/spec/edits/spec-edit.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { workspace } from "../support/workspace.js";
import { finishedDemo } from "./support/finished-demo.js";
import { useVsCode } from "./support/vscode.js";

const PATIENCE = { timeout: 60_000 };

function event(daysAgo: number, type: string): string {
  const timestamp = new Date(Date.now() - daysAgo * 86_400_000).toISOString();
  return `${JSON.stringify({ timestamp, agent_id: "writer", run_id: "r", event_type: type, payload: {} })}\n`;
}

/** The example after its two nights, with a retention and two events that are past it. */
async function prepare(folder: string) {
  await finishedDemo(folder);
  const { file, text, root } = loadSpec(join(folder, "state-spec.json"));
  writeFileSync(file, editedText(text, [{ op: "set", path: ["events", "retention"], value: { keepDays: 7 } }]));
  const log = join(root, "events.jsonl");
  writeFileSync(log, event(30, "ancient") + event(20, "old") + event(1, "recent") + readFileSync(log, "utf8"));
}

// The window is untrusted until the test of that, so all before it also show that looking needs no trust.
const settings = { "security.workspace.trust.startupPrompt": "never", "window.dialogStyle": "custom" };
const vscode = useVsCode({}, { prepare, askForTrust: true, settings });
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

test("the blank article leads to the rate limit in at most three clicks", async () => {
  const { workbench } = vscode;
  const { page } = workbench;
  const tree = new StateTree(workbench);
  await tree.show();
  await page.evaluate(`addEventListener("click", () => (window.clicks = (window.clicks ?? 0) + 1), true)`);
  await tree.expand("results");
  await tree.act("Why This Value?", "results", "article.md");

  const why = await WhyView.of(workbench, "results/article.md");
  expect(await why.verdict.innerText()).toMatch(
    /researcher wrote results\/research.json as partial .*\(rate limited\)/,
  );
  expect(await why.suspect.innerText()).toMatch(/research.json.*researcher wrote it.*partial: rate limited/s);
  expect(await why.titles()).toEqual(["results/article.md", "brief.json", "results/research.json"]);
  expect(await why.step("article.md").innerText()).toContain("empty");
  expect([1, 2, 3]).toContain(await page.evaluate("window.clicks"));
  await vscode.screenshot("why-article");
});

test("a step links to its event in the log", async () => {
  const why = await WhyView.of(vscode.workbench, "results/article.md");
  await why.button("Show the event").click();
  const log = await LogPanel.inPanel(vscode.workbench);
  await expect.poll(() => log.detail.innerText(), PATIENCE).toMatch(/researcher · state_written.*rate limited/s);
  await vscode.screenshot("why-with-log");
});

test("the graph is walked by keyboard, and any step can be asked about in turn", async () => {
  const { workbench } = vscode;
  let why = await WhyView.of(workbench, "results/article.md");
  const keys = new Keyboard(why.frame);
  await workbench.run("View: Focus Active Editor Group");
  await keys.isOn(why.selected);
  await keys.press("ArrowUp");
  await expect.poll(() => why.detail.innerText(), PATIENCE).toContain("writer read results/research.json");
  await keys.press("F8");
  await keys.isOn(why.suspect);

  await keys.tabTo(why.button("Ask Why of This"));
  await keys.press("Enter");
  why = await WhyView.of(workbench, "results/research.json");
  expect(await why.titles()).toEqual(["results/research.json", "brief.json"]);
  await keys.isOn(why.selected);
  await keys.press("Backspace");
  await WhyView.of(workbench, "results/article.md");
  await keys.isOn(why.suspect);
  await keys.press("Home");
  await keys.isOn(why.step("article.md"));
  await keys.press("Enter");
  const log = await LogPanel.inPanel(workbench);
  await expect.poll(() => log.detail.innerText(), PATIENCE).toMatch(/writer · state_written.*article.md/s);
});

test("it is offered in an editor and in the explorer, on files that agents wrote", async () => {
  const { workbench } = vscode;
  const { page } = workbench;
  await workbench.run("View: Toggle Panel Visibility");
  await workbench.open("results/reviews.jsonl");
  await page.locator(".editor-actions").getByRole("button", { name: "Why This Value?" }).click();
  const why = await WhyView.of(workbench, "results/reviews.jsonl");
  expect(await why.verdict.first().innerText()).toContain("rate limited");
  await vscode.screenshot("why-reviews");

  await workbench.run("View: Show Explorer");
  await page.locator(".explorer-folders-view").getByText("state.json", { exact: true }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Why This Value?" }).hover();
  await page.keyboard.press("Enter");
  await WhyView.of(workbench, "progress in state.json");
  await workbench.run("Preferences: Toggle between Light/Dark Themes");
  await workbench.webview("body.vscode-light .why .card");
  await vscode.screenshot("why-light");
});

test("a piece that nobody wrote says so", async () => {
  const { workbench } = vscode;
  await workbench.run("Fleet State: Why This Value?");
  await workbench.pick("brief");
  await workbench.webview('.why :text("The log shows no write of brief")');
});

test("the tree's tooltips and the editor's hover say who last changed a field", async () => {
  await vscode.workbench.run("View: Close All Editors");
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

test("the hover's links lead to the revisions and to the past, where an untrusted workspace offers no rollback", async () => {
  const { workbench } = vscode;
  const field = locate(".view-line span span", '"review"').first();
  const follow = async (link: string) => {
    await expect.poll(() => hoverOver(field), PATIENCE).toContain(link);
    await locate(".monaco-hover:visible a", link).click();
  };
  const offered = () => locate(".quick-input-list .label-name").allInnerTexts();
  await follow("Revisions");
  await locate(".quick-input-title", "Revisions of progress").waitFor();
  await workbench.pick("Revision");
  await expect.poll(offered).toContainEqual(expect.stringContaining("Show All State as of Then"));
  expect((await offered()).join()).not.toContain("Roll Back");
  await workbench.page.keyboard.press("Escape");

  await follow("State as of then");
  const travel = await TimeTravel.of(workbench);
  expect(await travel.status()).toMatch(/editor wrote progress.* · night-2/s);
  expect(await travel.frame.getByRole("button", { name: /Roll Back|Fork/, disabled: false }).count()).toBe(0);
  const keys = new Keyboard(travel.frame);
  await keys.isOn(travel.slider);
  await keys.press("Home", "ArrowRight", "Shift+Tab", "Enter");
  await expect.poll(() => travel.slider.inputValue(), PATIENCE).toBe("0");
  await keys.isOn(travel.slider);
  await keys.press("Escape");
  await presentShows();
  await tree().view.locator(".monaco-list:focus").waitFor();

  await workbench.page.keyboard.press("F1");
  await locate(".quick-input-box input").fill(">Fleet State: R");
  await expect.poll(offered).toContainEqual(expect.stringContaining("Show Revisions"));
  expect((await offered()).join()).not.toMatch(/Roll Back|Fork a Run/);
  await workbench.run("Workspaces: Manage Workspace Trust");
  await locate(".workspace-trust-editor .monaco-button", /^Trust/)
    .first()
    .click();
  await locate(".statusbar-item", "Restricted Mode").waitFor({ state: "hidden" });
  await workbench.page.keyboard.press("Escape");
  await workbench.run("View: Close All Editors");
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

test("Compact Log shows the dry run and asks, and an open panel follows the log through it", async () => {
  const { workbench } = vscode;
  const { root: folder } = spec();
  await workbench.run("Fleet State: Show Events");
  const log = await LogPanel.inPanel(workbench);
  await log.search("type:ancient,old,recent,afterwards");
  const types = async () => (await log.grid.innerText()).match(/ancient|old|recent|afterwards/g);
  await expect.poll(types).toEqual(["ancient", "old", "recent"]);

  const dialog = workbench.page.getByRole("dialog").filter({ hasText: "Compact the log of blog-autopilot?" });
  await workbench.run("Fleet State: Compact Log");
  await expect.poll(() => dialog.innerText()).toMatch(/Would rotate.*Would delete 2 events.*cannot be brought back/s);
  await vscode.screenshot("compact-question");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  expect(existsSync(join(folder, ".fleet/archive"))).toBe(false);

  await workbench.run("Fleet State: Compact Log");
  await dialog.getByRole("button", { name: "Compact" }).click();
  await workbench.notification("Deleted 2 events").waitFor();
  await expect.poll(types).toEqual(["recent"]);
  appendFileSync(join(folder, "events.jsonl"), event(0, "afterwards"));
  await expect.poll(types).toEqual(["recent", "afterwards"]);
  await vscode.screenshot("compact-done");
});
