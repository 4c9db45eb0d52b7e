import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LogPanel } from "../../scripts/vscode/log-panel.js";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { handWritten, type Line, specWith } from "../checks/logs.js";
import { writeFiles } from "../support/workspace.js";
import { useVsCode } from "./support/vscode.js";

const PATIENCE = { timeout: 60_000 };
const SENTENCE = "writer read results/research.json at 03:00:02, after researcher wrote it as partial (rate limited)";
const NIGHT: Line[] = [
  ["researcher noted", { topic: "bread" }],
  ["researcher writes", { file: "results/research.json", status: "partial", note: "rate limited" }],
  ["writer reads", "results/research.json"],
  ["writer writes", "results/article.md"],
];
const [BEFORE, AFTER] = [
  handWritten(NIGHT.slice(0, 2)),
  handWritten(NIGHT).slice(handWritten(NIGHT.slice(0, 2)).length),
];

const vscode = useVsCode({ "events.jsonl": BEFORE, "results/research.json": {}, "results/article.md": "" });
const problems = async () => (await vscode.workbench.problems()).join("\n");

test("a finding comes into Problems as the fleet runs, with the events that prove it", async () => {
  const { workbench, folder } = vscode;
  await workbench.run("Fleet State: Show Findings");
  await workbench.page.getByText("No problems have been detected").waitFor();
  appendFileSync(join(folder, "events.jsonl"), AFTER);
  await expect.poll(problems, PATIENCE).toContain(SENTENCE);
  expect(await problems()).toMatch(/\[Ln 2, Col 1\].*researcher wrote results\/research.json as partial/s);
  await vscode.screenshot("checks-problems");

  await workbench.page.locator(".markers-panel a", { hasText: "partial-read" }).click();
  const log = await LogPanel.inPanel(workbench);
  await expect.poll(() => log.detail.innerText(), PATIENCE).toContain("writer · state_read");
});

test("the tree lists it, names it on its file, and leads to each event", async () => {
  const tree = new StateTree(vscode.workbench);
  await tree.show();
  await tree.expand("results");
  await tree.expand("Findings", "partial-read");
  await tree.click("Findings", "researcher wrote results/research.json as partial");
  expect(await tree.text()).toContain(`partial-read, ${SENTENCE}`);
  expect(await tree.text()).toMatch(/ research.json, .*partial-read/);
  const log = await LogPanel.inPanel(vscode.workbench);
  await expect.poll(() => log.detail.innerText(), PATIENCE).toContain("researcher · state_written");
  await vscode.screenshot("checks-tree");
});

test("the log marks the event, and its detail links to the other", async () => {
  const log = await LogPanel.inPanel(vscode.workbench);
  await log.row("state_read").getByRole("img", { name: SENTENCE }).waitFor();
  await log.button("1 finding").click();
  await log.frame.getByRole("menuitem", { name: SENTENCE }).waitFor();
  await vscode.screenshot("checks-log-menu");
  await log.frame.getByRole("menuitem", { name: SENTENCE }).click();
  await expect.poll(() => log.detail.innerText(), PATIENCE).toMatch(/writer · state_read.*partial-read:/s);
  await vscode.screenshot("checks-log");
  await log.button("Line 2").click();
  await expect.poll(() => log.detail.innerText(), PATIENCE).toContain("researcher · state_written");
});

test("the checks can be stopped and started, and a finding goes when its cause does", async () => {
  const { workbench, folder } = vscode;
  const tree = new StateTree(workbench);
  await workbench.run("Fleet State: Stop Checks");
  await expect.poll(() => tree.text(), PATIENCE).not.toContain("partial-read");
  await workbench.run("Fleet State: Show Findings");
  await expect.poll(problems, PATIENCE).toContain(SENTENCE);
  writeFileSync(join(folder, "events.jsonl"), BEFORE);
  await workbench.page.getByText("No problems have been detected").waitFor();
});

test("a fleet with a log for each agent is checked across them", async () => {
  const { folder } = vscode;
  rmSync(join(folder, "events.jsonl"));
  writeFiles(folder, { "state.json": {}, "logs/researcher.jsonl": BEFORE, "logs/writer.jsonl": AFTER });
  await expect.poll(problems, PATIENCE).toContain(SENTENCE);
  expect(await problems()).toMatch(/writer.jsonl.*researcher.jsonl/s);
});

test("a file that does not parse is one problem", async () => {
  const { workbench, folder } = vscode;
  const tree = new StateTree(workbench);
  const piece = { file: "results/research.json", writers: ["a"], concurrency: "single-writer" };
  writeFiles(folder, { ...specWith({ research: piece }), "results/research.json": '{"findings": [' });
  await expect.poll(() => tree.text(), PATIENCE).toMatch(/schema, results\/research.json cannot be read/);
  const count = workbench.page
    .locator(".markers-panel .monaco-list-row", { hasText: /^research.json/ })
    .locator(".monaco-count-badge");
  await expect.poll(() => count.innerText(), PATIENCE).toBe("1");
  await vscode.screenshot("checks-corrupt");
});
