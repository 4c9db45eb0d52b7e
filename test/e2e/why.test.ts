import { expect, test } from "vitest";
import { LogPanel } from "../../scripts/vscode/log-panel.js";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { WhyView } from "../../scripts/vscode/why.js";
import { finishedDemo } from "./support/finished-demo.js";
import { useVsCode } from "./support/vscode.js";

const PATIENCE = { timeout: 60_000 };

const vscode = useVsCode({}, { prepare: finishedDemo });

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
  await why.selected.press("ArrowUp");
  await expect.poll(() => why.detail.innerText(), PATIENCE).toContain("writer read results/research.json");

  await why.suspect.click();
  await why.button("Ask Why of This").click();
  why = await WhyView.of(workbench, "results/research.json");
  expect(await why.titles()).toEqual(["results/research.json", "brief.json"]);
  await why.button("Back").click();
  await WhyView.of(workbench, "results/article.md");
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
