import { join } from "node:path";
import type { Frame, Locator } from "playwright-core";
import { describe, expect, test } from "vitest";
import { BoardView, KnowledgeView } from "../../scripts/vscode/coordination.js";
import { LogPanel } from "../../scripts/vscode/log-panel.js";
import { MemoryView } from "../../scripts/vscode/memory.js";
import { SpecEditor } from "../../scripts/vscode/spec-editor.js";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { TimeTravel } from "../../scripts/vscode/time-travel.js";
import { WhyView } from "../../scripts/vscode/why.js";
import { CANNOT_HOLD_THE_FILES, writeForeignFleet, writeHostileFleet } from "../hostile/hostile-fleet.js";
import { LIVE_CHARACTERS, MARKUP, spelt } from "../hostile/hostile-text.js";
import { useVsCode } from "./support/vscode.js";

const WHAT_MARKUP_MAKES = 'x-mark, .codicon-squirrel, [href*="noop"], [data-href*="noop"], [src*="noop"]';

/** The place shows the texts that have these tags as themselves, and nothing has come of any text in it. */
async function expectText(place: Locator | Frame, ...tags: string[]) {
  const element = "childFrames" in place ? place.locator("body") : place;
  // A space of no width is what keeps VS Code from making a link or an icon.
  const shown = async () => (await element.textContent())!.replaceAll("\u200b", "");
  const missing = async (text?: string) => ((text = await shown()), tags.filter((tag) => !text.includes(tag + MARKUP)));
  await expect.poll(missing).toEqual([]);
  expect(await element.locator(WHAT_MARKUP_MAKES).count()).toBe(0);

  const texts: string[] = await element.evaluate((root) =>
    [root, ...root.querySelectorAll(":not(textarea)")].flatMap((each) => [
      each.getAttribute("title") ?? "",
      ...[...each.childNodes].filter((node) => node.nodeType === node.TEXT_NODE).map((node) => node.textContent),
    ]),
  );
  expect.soft([...new Set(texts.filter((text) => LIVE_CHARACTERS.test(text)).map(spelt))]).toEqual([]);
}

describe.skipIf(CANNOT_HOLD_THE_FILES)("users' text stays text", () => {
  const settings = { "workbench.hover.delay": 0, "editor.hover.delay": 0, "editor.unusualLineTerminators": "off" };
  const vscode = useVsCode({}, { settings, prepare: (folder) => writeHostileFleet(join(folder, "own")) });
  const part = (selector: string) => vscode.workbench.page.locator(selector).filter({ visible: true }).last();
  const run = (title: string) => vscode.workbench.run(`Fleet State: ${title}`);
  const press = (key: string) => vscode.workbench.page.keyboard.press(key);

  /** Checks the quick pick that is showing, and chooses from it. */
  async function pick(label: string, ...tags: string[]) {
    await expectText(part(".quick-input-widget"), ...tags);
    await vscode.workbench.pick(label);
  }

  /** Opens every row, in a window so tall that all are drawn. */
  async function expectTree(...tags: string[]) {
    const { page } = vscode.workbench;
    const [tree, size] = [new StateTree(vscode.workbench), page.viewportSize()!];
    await page.setViewportSize({ ...size, height: 2400 });
    await tree.show();
    const closed = tree.view.locator('.monaco-list-rows > [aria-expanded="false"] .monaco-tl-twistie');
    await expect
      .poll(async () => {
        await closed.evaluateAll((twisties) => twisties.forEach((twistie) => twistie.click()));
        const text = (await tree.view.textContent())!;
        return tags.filter((tag) => !text.includes(tag + MARKUP));
      })
      .toEqual([]);
    await expectText(tree.view, ...tags);
    await page.setViewportSize(size);
  }

  test("in the tree, the status bar and their tooltips", async () => {
    await expectTree("fleet", "aide", "error", "run", "member", "key", "value", "phase", "subject", "holder");
    const tree = new StateTree(vscode.workbench);
    const lock = tree.view.locator(".monaco-list-row", { hasText: "holder" }).first();
    const tooltip = part(".monaco-hover").filter({ hasText: "Held by" });
    // Rows that are still unfolding move the lock's from under the mouse.
    const pointAtLock = async () => (await tooltip.count()) || (await lock.hover(), 0);
    await expect.poll(pointAtLock, { interval: 1000 }).toBe(1);
    await expectText(tooltip, "report", "holder", "host");
    await expectText(tree.statusItem, "phase");
    await tree.statusItem.hover();
    await expectText(part(".monaco-hover"), "fleet", "begin", "error");
  });

  test("in Problems", async () => {
    await run("Show Findings");
    await expectText(part(".markers-panel"), "aide", "report", "note", "holder");
  });

  test("in the log, its detail and its timeline", async () => {
    const log = await LogPanel.show(vscode.workbench);
    await log.search("__proto__");
    await log.select(/^(?!.*state_).*key<x-mark>/);
    await expectText(log.frame, "fleet", "lead", "run", "event", "key", "value", "attached");
    await log.search("");
    await log.tab("Timeline");
    await expectText(log.frame, "lead", "aide", "run", "phase");
    await log.tab("Events");
    await vscode.workbench.run("View: Toggle Panel Visibility");
  });

  test("on the board, in knowledge and in memory", async () => {
    await run("Show Tasks");
    const board = await BoardView.of(vscode.workbench, "failed");
    await board.frame.locator(".column").getByRole("option").click();
    await expectText(board.frame, "task", "todo", "aide", "reason", "key");

    await run("Show Knowledge");
    const knowledge = await KnowledgeView.of(vscode.workbench);
    await knowledge.rows.filter({ hasText: "one<x-mark>" }).first().click();
    await expectText(knowledge.frame, "subject", "predicate", "one", "other", "source");

    await run("Show Memory");
    const memory = await MemoryView.of(vscode.workbench);
    await memory.list.getByRole("option").click();
    await expectText(memory.frame, "memory", "tag", "lead");
  });

  test("in Why, a handoff's tab and time travel", async () => {
    await run("Why This Value?");
    await pick("notes<x-mark>", "keyed", "report", "state");
    await expectText((await WhyView.of(vscode.workbench, "notes")).frame, "aide", "report", "note");

    await run("Open Handoff as Prompt Text");
    await pick("lead<x-mark>", "lead", "aide", "do");
    await expectText(vscode.workbench.activeTab, "aide");

    await run("Time Travel");
    await expectText((await TimeTravel.of(vscode.workbench)).frame, "run");
    await part('.statusbar-item[id$="fleetState.past"]').click();
  });

  test("in every page of the spec's forms", async () => {
    const editor = await SpecEditor.open(vscode.workbench);
    const seen: string[] = [];
    for (const label of await editor.frame.locator("nav .step-label").allTextContents()) {
      await editor.goTo(label);
      await expect.poll(() => editor.step(label).getAttribute("aria-current")).toBeTruthy();
      await expectText(editor.frame);
      seen.push((await editor.main.textContent())!);
    }
    for (const tag of ["lead", "keyed", "state", "phase"]) expect(seen.join()).toContain(tag + MARKUP);
  });

  test("in the hover of a stored value", async () => {
    await vscode.workbench.open("own/notes.jsonl");
    await part(".editor-instance .view-line:has-text('record')").hover({ position: { x: 20, y: 8 } });
    const hover = part(".editor-instance .monaco-hover");
    await expectText(hover, "aide", "run");
    expect(await hover.locator("a[data-href]").allTextContents()).toEqual(["Revisions", "State as of then"]);
  });

  test("in quick picks, dialogs and notifications", async () => {
    await run("Break Lock");
    await expectText(part(".monaco-dialog-box"), "report", "holder", "host");
    await part(".monaco-dialog-box").getByRole("button", { name: "Break Lock" }).click();

    await run("Roll Back a Piece");
    await pick("report<x-mark>", "report", "keyed");
    await pick("Revision 1", "report", "note", "first");
    await expectText(part(".monaco-dialog-box"), "report");
    await expectText(vscode.workbench.activeTab, "report");
    await part(".monaco-dialog-box").getByRole("button", { name: "Roll Back" }).click();
    await expectText(vscode.workbench.notification("Rolled"), "report");
    await press("Escape");
  });

  test("from a folder and a log that no spec has vetted", async () => {
    writeForeignFleet(join(vscode.folder, "foreign"));
    await run("Refresh");
    await expectTree("agent", "data");
    await run("Choose a Log");
    await pick("foreign", "fleet");
    const log = await LogPanel.inPanel(vscode.workbench, "foreign");
    await log.select("torn<x-mark>");
    await expectText(log.frame, "agent", "run", "type", "data", "torn");
    await log.tab("Timeline");
    await expectText(log.frame, "agent", "run");
  });
});
