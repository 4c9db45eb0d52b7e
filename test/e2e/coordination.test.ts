import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { BoardView, KnowledgeView } from "../../scripts/vscode/coordination.js";
import { LogPanel } from "../../scripts/vscode/log-panel.js";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { packagePath } from "../../src/base/package-path.js";
import { dieHolding, MARKUP, RESEARCH_SPEC, researchUnderWay } from "../views/research-fleet.js";
import { violationsIn } from "../../scripts/vscode/accessibility.js";
import { useVsCode } from "./support/vscode.js";

let research: Awaited<ReturnType<typeof researchUnderWay>>;

const vscode = useVsCode(
  {
    "state-spec.json": RESEARCH_SPEC,
    "moves.jsonl": readFileSync(packagePath("test/log/fixtures/transitions.jsonl"), "utf8"),
  },
  {
    async prepare(folder) {
      research = await researchUnderWay(folder);
      dieHolding(folder, "scout", "interviews");
    },
  },
);
afterAll(() => research.analyst.complete());

test("the status bar follows the phase, and leads to the moves so far", async () => {
  const tree = new StateTree(vscode.workbench);
  await expect.poll(() => tree.statusItem.innerText(), { timeout: 90_000 }).toMatch(/executing.*1 conflict/s);
  await research.analyst.phase.to("observing");
  await expect.poll(() => tree.statusItem.innerText()).toContain("observing");
  await tree.statusItem.click();
  await expect
    .poll(() => tree.text())
    .toMatch(/Phase, observing.*\n +planning → executing, lead.*\n +executing → observing/);
});

test("the board is live, marks a dead agent's task, and is worked by keyboard", async () => {
  await new StateTree(vscode.workbench).click("Tasks");
  const board = await BoardView.of(vscode.workbench, "in_review");
  expect(await board.text()).toBe(
    "pending 2: interviews report\nin_progress 1: prices\nin_review 0:\ncompleted 1: sources\nfailed 1: filings",
  );
  expect(await board.card("interviews").innerText()).toContain(`${MARKUP}\nReturned: scout died`);
  await research.analyst.tasks.progress("prices", { progress: 0.8 });
  await expect.poll(() => board.card("prices").innerText()).toMatch(/analyst\s+80%/);

  await board.column("pending").press("End");
  await expect.poll(() => board.detail.innerText()).toMatch(/^report.*Depends on.*prices in_progress/s);
  await board.column("pending").press("ArrowRight");
  await board.button("progress: 80%").waitFor();
  expect(await violationsIn(board.frame)).toEqual([]);
  await vscode.screenshot("board");
});

test("a person releases and retries by keyboard, and a task's history leads to the log", async () => {
  const { workbench } = vscode;
  const board = await BoardView.of(workbench, "in_review");
  const { keys } = board;
  await keys.press("Enter");
  await keys.isOn(board.detail);
  await keys.tabTo(board.button("Release…"));
  await keys.press("Enter");
  await workbench.page.locator(".monaco-dialog-box .monaco-button:focus", { hasText: "Release" }).waitFor();
  await keys.press("Enter");
  await keys.isOn(board.detail);
  await keys.press("ControlOrMeta+f");
  await keys.type("filings");
  await board.frame.getByText("1 of 5 tasks").waitFor();
  await board.card("interviews").waitFor({ state: "detached" });
  await keys.press("ArrowDown", "Space");
  await board.button("Retry").waitFor();
  await keys.press("Enter");
  await keys.tabTo(board.button("Retry"));
  await keys.press("Enter");
  await keys.isOn(board.detail);
  await keys.press("ControlOrMeta+f", "Escape");
  await expect.poll(() => board.text()).toMatch(/^pending 4: prices filings interviews report\n/);
  await expect(research.analyst.tasks.complete("prices")).rejects.toMatchObject({ name: "NotAssigneeError" });

  await board.button("retried: failed → pending").click();
  const log = await LogPanel.inPanel(workbench);
  await expect.poll(() => log.detail.innerText()).toMatch(/\(operator\) · task_moved.*filings/s);
  await workbench.run("View: Toggle Panel Visibility");
  await board.frame.getByRole("combobox", { name: "Run" }).selectOption("monday");
  await expect.poll(() => board.text()).toMatch(/^pending 1: warm-up\n/);
});

test("a conflict opens from the tree with who said what, and a person settles it", async () => {
  const { workbench } = vscode;
  const tree = new StateTree(workbench);
  await tree.click("Acme · founded");
  const view = await KnowledgeView.of(workbench);
  await expect.poll(() => view.detail.innerText()).toMatch(/1999.*scout.*about.html.*2001.*analyst.*registry.pdf/s);
  expect(await violationsIn(view.frame)).toEqual([]);
  await vscode.screenshot("knowledge");

  await view.keys.tabTo(view.button("Accept 2001"));
  await view.keys.press("Enter");
  await workbench.answer("the registry knows");
  await expect.poll(() => view.detail.innerText()).toMatch(/\(operator\) settled on 2001.*the registry knows/s);
  await view.keys.isOn(view.detail);
  expect(await research.analyst.knowledge.query({ predicate: "founded" })).toMatchObject([{ object: 2001 }]);
  await expect.poll(() => tree.text()).not.toContain("conflict");
});

test("the graph is walked by keyboard, and a fact is retracted", async () => {
  const view = await KnowledgeView.of(vscode.workbench);
  await view.node("Globex").press("Enter");
  await view.node(MARKUP).waitFor();
  await view.graph.getByText("Around Globex").waitFor();
  await view.keys.isOn(view.node("Globex"));
  await view.keys.press("ArrowRight", "ArrowDown", "Enter");
  await expect.poll(() => view.rows.count()).toBe(1);
  await view.keys.press("Tab", "ArrowDown");
  await view.keys.tabTo(view.button("Retract…"));
  await view.keys.press("Enter");
  await vscode.workbench.answer("");
  await expect.poll(() => view.detail.innerText()).toContain(`(operator) retracted ${MARKUP}`);
  await view.keys.isOn(view.detail);
  await view.keys.press("ControlOrMeta+f", "Shift+Tab", "Enter");
  await expect.poll(() => view.rows.allInnerTexts()).toEqual([expect.stringMatching(/^Acme\s+competes_with\s+Globex/)]);
});

test("a handoff opens as the packet that its receiver gets, and cannot be typed in", async () => {
  const { workbench } = vscode;
  const tree = new StateTree(workbench);
  await tree.expand("Handoffs");
  await tree.click("lead → scout");
  await workbench.page.locator(".view-lines", { hasText: research.packet.id }).click();
  await workbench.page.keyboard.type("x");
  await workbench.page.getByText("what the receiver of a handoff was given").first().waitFor();
  await workbench.page.keyboard.press("ControlOrMeta+a");
  await workbench.page.keyboard.press("ControlOrMeta+c");
  const copied = await workbench.page.evaluate<string>("navigator.clipboard.readText()");
  expect({ ...JSON.parse(copied), delivery: 1 }).toEqual(
    await research.fleet.agent("scout").run((me: any) => me.receiveHandoff()),
  );
});

test("any log of transitions opens as a live board from the explorer", async () => {
  const { workbench, folder } = vscode;
  await workbench.run("View: Show Explorer");
  await workbench.page.locator(".explorer-folders-view").getByText("moves.jsonl").click({ button: "right" });
  await workbench.page.getByRole("menuitem", { name: "Open as Task Board" }).hover();
  await workbench.page.keyboard.press("Enter");
  const board = await BoardView.of(workbench, "running");
  appendFileSync(
    join(folder, "moves.jsonl"),
    '{"agent": "fetcher", "task": "task-3", "from": "failed", "to": "running"}\n',
  );
  await expect
    .poll(() => board.text())
    .toBe("pending 0:\nrunning 1: task-3\ndone 4: task-5 task-4 task-2 task-1\nfailed 0:");
});
