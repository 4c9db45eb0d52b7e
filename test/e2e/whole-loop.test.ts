import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LogPanel } from "../../scripts/vscode/log-panel.js";
import { SpecEditor } from "../../scripts/vscode/spec-editor.js";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { Walkthrough } from "../../scripts/vscode/walkthrough.js";
import { WhyView } from "../../scripts/vscode/why.js";
import { packagePath } from "../../src/base/package-path.js";
import { useVsCode } from "./support/vscode.js";

const PATIENCE = { timeout: 100_000, interval: 100 };

// The folder has no node_modules above it, so the demo has nothing but the VSIX to run on.
const vscode = useVsCode({ "notes.txt": "", "data/train.jsonl": '{"text":"a"}\n', "data/settings.json": {} });
const read = (file: string) => readFileSync(join(vscode.folder, file), "utf8");

test("in a workspace with no fleet, the extension is not activated until it is asked for", async () => {
  const { workbench } = vscode;
  expect(await workbench.runningExtensions()).not.toContain("Fleet State");
  await workbench.open("data/train.jsonl");
  await workbench.activeTab.getByText("train.jsonl").waitFor();
  expect(await workbench.runningExtensions()).not.toContain("Fleet State");

  const tree = new StateTree(workbench);
  await tree.show();
  await tree.view.getByText("There is no fleet here yet").waitFor();
  await expect.poll(() => workbench.runningExtensions()).toContain("Fleet State");
});

test("a person opens the spec, walks the five steps, changes a schema and generates", async () => {
  const { workbench } = vscode;
  cpSync(packagePath("examples", "blog-autopilot"), vscode.folder, { recursive: true });
  const tree = new StateTree(workbench);
  await tree.show();
  await tree.row("blog-autopilot");
  const forms = await SpecEditor.open(workbench);
  for (const step of ["Shared state", "Files and schemas", "Writers and locks", "Events", "Memory"]) {
    await forms.goTo(step);
    expect(await forms.sign(step)).toBe("Answered");
  }

  await forms.showPiece("research");
  await forms.add("field of each item of findings", "quote");
  await forms.control("quote is required").uncheck();
  await forms.settled();
  await workbench.run("Fleet State: Generate Accessors");
  await workbench.notification("Generated the accessors in generated/fleet and generated/fleet_py").waitFor();

  expect(read("generated/fleet/types.ts")).toContain("quote?: string");
  expect(read("state-spec.json")).toContain("// What must outlive one agent");
});

test("the demo runs, and the tree and the log move while it does", async () => {
  const { workbench } = vscode;
  const tree = new StateTree(workbench);
  await tree.show();
  await expect.poll(() => tree.text()).toMatch(/article\.md.*not written yet/);

  await workbench.run("Fleet State: Run Demo Fleet");
  const log = await LogPanel.inPanel(workbench);
  await expect.poll(() => tree.statusItem.innerText(), PATIENCE).toMatch(/\d running/);
  await expect.poll(() => log.column("run"), PATIENCE).toContain("night-1");
  await expect.poll(() => tree.text(), PATIENCE).toMatch(/article\.md.*writer.*\b[1-9]\d+ B/);

  await workbench.notification("came out blank").waitFor(PATIENCE);
  await expect.poll(() => tree.text()).toMatch(/article\.md.*\b0 B[^]*research\.json.*partial/);
  await expect.poll(() => tree.statusItem.innerText()).toMatch(/idle.*1 failed/s);
  const events = read("events.jsonl").trim().split("\n").length;
  await expect.poll(() => log.count()).toContain(`${events} events`);
}, 240_000);

test("the demo's last word leads to the rate limit", async () => {
  const { workbench } = vscode;
  await workbench.run("Notifications: Show Notifications");
  await workbench.notification("came out blank").getByRole("button", { name: "Ask Why" }).click();
  const why = await WhyView.of(workbench, "results/article.md");
  expect(await why.verdict.innerText()).toContain("rate limited");
});

test("the walkthrough's steps have pages, and buttons that run their commands", async () => {
  const { workbench } = vscode;
  await workbench.run("View: Close All Editors");
  const walkthrough = await Walkthrough.open(workbench);
  await walkthrough.goTo("Add an agent in Python", "The same state, from Python");
  await vscode.screenshot("walkthrough");

  await walkthrough.goTo("Design your own state", "One file says who may write what");
  await walkthrough.press("Design your own state", "New State Spec");
  await workbench.page.locator(".quick-input-list", { hasText: "Pipeline" }).waitFor();
});
