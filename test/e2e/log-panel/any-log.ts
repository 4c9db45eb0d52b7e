import { appendFileSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { violationsIn } from "../../../scripts/vscode/accessibility.js";
import { LogPanel } from "../../../scripts/vscode/log-panel.js";
import { line, ticks } from "../../log-panel/sample-log.js";
import { writeFiles } from "../../support/workspace.js";
import type { useVsCode } from "../support/vscode.js";

/** More rows than a browser's tallest element holds, in more bytes than VS Code hands to an extension. */
const HUGE_ROWS = 2_000_000;

const FOREIGN = [
  { ts: "2026-03-01 03:00:00", node: "host-1", who: "planner", op: "plan" },
  { ts: "2026-03-01 03:00:01", node: "host-1", who: "coder", op: "edit" },
];

let vscode: ReturnType<typeof useVsCode>;

export function describeAnyLog(window: typeof vscode) {
  vscode = window;
  describe("any log", () => {
    beforeAll(async () => {
      addLogs(vscode.folder);
      await vscode.workbench.page.getByRole("button", { name: "Hide Panel" }).click();
    });
    describe("from the explorer", fromTheExplorer);
    describe("of two million rows", twoMillionRows);
    describe("by Show Events", showEvents);
    describe("after a reload", afterReload);
  });
}

function addLogs(folder: string) {
  writeFiles(folder, {
    "foreign.jsonl": FOREIGN.map((record) => `${JSON.stringify(record)}\n`).join(""),
    "old.jsonl.gz": gzipSync(ticks(1, 2000)),
    "picture.jsonl": Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1"),
    "crew/a.jsonl": line(1, "ann", "r", "first") + line(3, "ann", "r", "third"),
    "crew/b.jsonl": line(2, "bob", "r", "second") + line(4, "bob", "r", "fourth"),
  });
  symlinkSync(join(folder, "foreign.jsonl"), join(folder, "linked", "events.jsonl"));
  for (let first = 1; first <= HUGE_ROWS; first += 100_000) {
    const lines = Array.from({ length: 100_000 }, (_, index) => `{"type":"step","n":${first + index}}\n`);
    appendFileSync(join(folder, "huge.jsonl"), lines.join(""));
  }
}

const inExplorer = (name: string) =>
  vscode.workbench.page.locator(".explorer-folders-view").getByRole("treeitem", { name, exact: true });

async function fromExplorer(name: string, item = "Open as Event Log") {
  const { page } = vscode.workbench;
  const entry = page.getByRole("menuitem", { name: item });
  // The menu lacks the extension's items until VS Code has read its manifest, and ignores a click just after it opens.
  await expect
    .poll(async () => {
      if (await page.getByRole("menu").isVisible()) await page.keyboard.press("Escape");
      await inExplorer(name).click({ button: "right" });
      await entry.hover({ timeout: 5000 });
      return true;
    })
    .toBe(true);
  await page.keyboard.press("Enter");
}

/** The text of the line that the cursor is in, once the editor of this name shows. */
async function lineAtCursor(tab: string | RegExp) {
  const { page, activeTab } = vscode.workbench;
  await activeTab.filter({ hasText: tab }).waitFor();
  await page.locator(".editor-instance .selected-text").first().waitFor();
  await page.keyboard.press("ControlOrMeta+c");
  return page.evaluate<string>("navigator.clipboard.readText()");
}

function fromTheExplorer() {
  test("it shows the fields that it took, and a correction takes two clicks and is remembered", async () => {
    await fromExplorer("foreign.jsonl");
    let view = await LogPanel.inEditor(vscode.workbench, "host-1");
    await view.frame.getByText("Times that name no zone are taken as UTC.").waitFor();
    expect(await view.column("agent")).toEqual(["host-1", "host-1"]);
    await view.button("Agent node").click();
    await vscode.workbench.pick("who");
    await expect.poll(() => view.column("agent")).toEqual(["planner", "coder"]);

    await vscode.workbench.run("View: Close All Editors");
    await vscode.workbench.activeTab.waitFor({ state: "detached" });
    await fromExplorer("foreign.jsonl");
    view = await LogPanel.inEditor(vscode.workbench, "planner");
    expect(await view.column("agent")).toEqual(["planner", "coder"]);
    await view.button("Agent who").click();
    await vscode.workbench.pick("Detect it");
    await expect.poll(() => view.column("agent")).toEqual(["host-1", "host-1"]);
  });

  test("a compressed log opens on a click, and goes to a line in an excerpt", async () => {
    await inExplorer("old.jsonl.gz").click();
    const view = await LogPanel.inEditor(vscode.workbench, "2,000 events");
    await view.search("payload.n:1234");
    await view.select("1234");
    await view.button("Line 1,234").click();
    expect(await lineAtCursor(/old \(lines \d+-\d+\)\.jsonl/)).toBe(ticks(1234, 1));
  });

  test("a file that is no log is refused by name", async () => {
    await fromExplorer("picture.jsonl");
    const view = await LogPanel.inEditor(vscode.workbench, "PNG");
    expect(await view.frame.getByRole("alert").innerText()).toMatch(/picture\.jsonl is a PNG image/);
  });

  test("a folder's logs are merged by time, and a new one joins them", async () => {
    await fromExplorer("crew", "Open Event Logs in Folder");
    const view = await LogPanel.inEditor(vscode.workbench, "fourth");
    expect(await view.column("type")).toEqual(["first", "second", "third", "fourth"]);
    await view.search("-type:third");
    writeFiles(vscode.folder, { "crew/c.jsonl": line(2.5, "cy", "r", "between") });
    await expect.poll(() => view.column("file")).toEqual(["a.jsonl", "b.jsonl", "c.jsonl", "b.jsonl"]);
  });

  test("so are the files that are selected", async () => {
    await inExplorer("crew").click();
    await inExplorer("a.jsonl").click();
    await inExplorer("c.jsonl").click({ modifiers: ["ControlOrMeta"] });
    await fromExplorer("c.jsonl");
    const view = await LogPanel.inEditor(vscode.workbench, "3 events");
    await expect.poll(() => view.column("type")).toEqual(["first", "between", "third"]);
  });
}

function twoMillionRows() {
  let view: LogPanel;
  const lines = async () => (await view.column("line")).map(Number);

  test("the keyboard and the wheel move by exact rows, at both ends", async () => {
    await fromExplorer("huge.jsonl");
    view = await LogPanel.inEditor(vscode.workbench, "2,000,000 events");
    await view.button("Facets").click();
    await view.wheel(60);
    await expect.poll(async () => (await lines())[0]).toBe(4);

    await view.grid.press("End");
    await expect.poll(() => view.selected("summary")).toBe(`n=${HUGE_ROWS}`);
    await view.grid.press("ArrowUp");
    await expect.poll(() => view.selected("summary")).toBe(`n=${HUGE_ROWS - 1}`);
    await view.grid.press("Escape");
    await view.wheel(-20);
    await expect.poll(async () => (await lines()).at(-1)).toBe(HUGE_ROWS - 1);
  });

  test("the thumb reaches the middle and the very first row", async () => {
    const scrollbar = view.frame.locator(".scrollbar");
    await view.drag(scrollbar, [0.7, 0.99], [0.7, 0.5]);
    await expect.poll(async () => Math.abs((await lines())[0]! / HUGE_ROWS - 0.5)).toBeLessThan(0.02);
    const [middle] = await lines();
    await view.wheel(20);
    await expect.poll(async () => (await lines())[0]).toBe(middle! + 1);
    await view.drag(scrollbar, [0.7, 0.5], [0.7, 0]);
    await expect.poll(async () => (await lines())[0]).toBe(1);
  });

  test("an export of them all is cancelled, and leaves nothing behind", async () => {
    const exports = () => readdirSync(vscode.folder).filter((name) => name.startsWith("matches.csv."));
    const before = readFileSync(join(vscode.folder, "matches.csv"), "utf8");
    await view.exportAs("CSV", "matches.csv");
    await vscode.workbench.page.getByRole("button", { name: "OK", exact: true }).click();
    await expect.poll(exports).toHaveLength(1);
    await vscode.workbench.notification("Exporting").getByRole("button", { name: "Cancel" }).click();
    await expect.poll(exports).toEqual([]);
    expect(readFileSync(join(vscode.folder, "matches.csv"), "utf8")).toBe(before);
  });

  test("it goes to a line of a file that is too large for a document", async () => {
    await view.search("payload.n:1500000");
    await view.select("n=1500000");
    await view.grid.press("ControlOrMeta+Enter");
    expect(await lineAtCursor(/huge \(lines 149\d+-150\d+\)/)).toBe('{"type":"step","n":1500000}\n');
  });
}

function showEvents() {
  let panel: LogPanel;

  test("its argument sets the query and reveals a line", async () => {
    const { page } = vscode.workbench;
    const args = { fleetId: join(vscode.folder, "blog"), query: "agent:writer", file: "events.jsonl", line: 14 };
    await vscode.workbench.run("Preferences: Open Keyboard Shortcuts (JSON)");
    await page.locator(".view-line", { hasText: "Place your key bindings" }).click();
    await page.evaluate(
      (text) => navigator.clipboard.writeText(text),
      JSON.stringify([{ key: "f6", command: "fleetState.showEvents", args }]),
    );
    for (const key of ["a", "v", "s"]) await page.keyboard.press(`ControlOrMeta+${key}`);
    await expect
      .poll(
        async () => {
          await page.keyboard.press("F6");
          return page.getByRole("tab", { name: "Fleet Events", selected: true }).isVisible();
        },
        { interval: 1000 },
      )
      .toBe(true);

    panel = await LogPanel.inPanel(vscode.workbench, "blog");
    await expect
      .poll(async () => [await panel.count(), await panel.selected("type")])
      .toEqual(["9 of 19 events", "state_read"]);
    await panel.button("Line 14").waitFor();
  });

  test("in high contrast, the rows, the detail, the facets and the timeline pass axe's checks", async () => {
    writeFiles(vscode.folder, { ".vscode/settings.json": { "workbench.colorTheme": "Default High Contrast" } });
    await panel.frame.locator("body.vscode-high-contrast").waitFor();
    await panel.button("Facets").click();
    await panel.frame.getByRole("option", { name: "researcher" }).waitFor();
    await vscode.screenshot("panel-high-contrast");
    expect(await violationsIn(panel.frame)).toEqual([]);
    await panel.tab("Timeline");
    await panel.shape("editor: not finished").waitFor();
    await vscode.screenshot("timeline-high-contrast");
    expect(await violationsIn(panel.frame)).toEqual([]);
  });

  test("an agent whose heartbeat shows that it lives is running, not unfinished", async () => {
    const started = new Date().toISOString();
    const record = {
      format: 1,
      agent: "editor",
      run: "night",
      pid: process.pid,
      host: "box",
      started,
      leaseMs: 600_000,
    };
    writeFiles(vscode.folder, { "blog/.fleet/live/night-editor": record });
    await expect
      .poll(() =>
        panel
          .shape(/editor: /)
          .locator("title")
          .textContent(),
      )
      .toBe("editor: running, 1 s");
  });

  test("a fleet's log that links out of its root is not followed", async () => {
    await panel.frame.locator(".source").click();
    await vscode.workbench.pick("linked");
    const frame = await vscode.workbench.webview(".log.empty");
    expect(await frame.locator("p").innerText()).toMatch(/^linked.events\.jsonl is a link that leads outside/);
  });
}

function afterReload() {
  test("a tab of merged logs is filled again", async () => {
    const { page } = vscode.workbench;
    await page.getByRole("tab", { name: "crew (merged)" }).click();
    await LogPanel.inEditor(vscode.workbench, "fourth");
    await Promise.all([page.waitForEvent("load"), vscode.workbench.run("Developer: Reload Window")]);
    const view = await LogPanel.inEditor(vscode.workbench, "fourth");
    expect(await view.column("type")).toEqual(["first", "second", "between", "third", "fourth"]);
  });
}
