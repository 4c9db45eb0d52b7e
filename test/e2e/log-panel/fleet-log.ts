import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { LogPanel } from "../../../scripts/vscode/log-panel.js";
import { line, PROMPT, ticks, TWO_RUNS } from "../../log-panel/sample-log.js";
import type { useVsCode } from "../support/vscode.js";
import { describeByKeyboard } from "./by-keyboard.js";

let vscode: ReturnType<typeof useVsCode>;
let panel: LogPanel;
const count = () => panel.count();
const query = () => panel.query.inputValue();
const editorText = () =>
  vscode.workbench.page
    .locator(".editor-instance .view-lines")
    .innerText()
    .then((text) => text.replace(/\s/g, " "));

const clearNotification = async (text: string | RegExp) => {
  const notification = vscode.workbench.notification(text);
  await notification.hover();
  await notification.getByRole("button", { name: "Clear Notification" }).click();
};

export function describeFleetLog(window: typeof vscode) {
  vscode = window;
  beforeAll(async () => {
    panel = await LogPanel.show(vscode.workbench);
  });
  describe("reading", reading);
  describe("finding", finding);
  describe("the timeline", timeline);
  describeByKeyboard(vscode);
  describe("following", following);
}

function reading() {
  test("the panel opens on the end of the log that was written last", async () => {
    await expect.poll(count).toBe("19 events");
    await expect.poll(async () => (await panel.column("agent")).slice(-3)).toEqual(["writer", "editor", "editor"]);
    expect((await panel.column("summary")).at(-1)).toContain("results/article.md");
    expect(await panel.frame.locator(".role-heading").allTextContents()).toEqual([
      "Timetimestamp",
      "Agentagent_id",
      "Runrun_id",
      "Typeevent_type",
    ]);
    await vscode.screenshot("panel-default");
  });

  test("the detail shows big integers and markup as written, and opens an attachment", async () => {
    await panel.select("model_called");
    await expect.poll(() => panel.value("request").innerText()).toBe("request: 9007199254740993");
    expect(await panel.value("html").innerText()).toBe('html: "<img src=x onerror=alert(1)>"');
    expect(await panel.frame.locator("img").count()).toBe(0);
    await vscode.screenshot("panel-detail");
    await panel.value("prompt").getByText("Open Attachment").click();
    await expect.poll(editorText).toContain(PROMPT.trim());
  });

  test("a path opens if it is in the root, and is refused by name if it is not", async () => {
    await panel.search("run:night agent:researcher");
    await panel.select("rate limited");
    await panel.value("file").getByTitle("Open File").click();
    await expect.poll(editorText).toContain("a finding");

    await panel.select("fetch");
    await panel.value("path").getByTitle("Open File").click();
    await clearNotification(/secret\.txt leads outside/);
    expect(await vscode.workbench.activeTab.innerText()).toContain("research.json");
  });

  test("it goes to the line in the file", async () => {
    await panel.button("Line 10").click();
    await vscode.workbench.page.locator(".statusbar-item", { hasText: "Ln 10, Col 1" }).waitFor();
    expect(await vscode.workbench.activeTab.innerText()).toContain("events.jsonl");
  });
}

function finding() {
  test("a value is pinned, filtered and excluded from the detail", async () => {
    await panel.act(panel.value("in"), "Pin as a Column");
    await expect.poll(() => panel.column("payload.tokens.in")).toEqual(["", "900", "", ""]);
    await panel.search("");
    await panel.act(panel.value("tool"), "Only This Value");
    await expect.poll(count).toBe("1 of 19 events");
    expect(await query()).toBe("payload.tool:fetch");
    await panel.act(panel.value("tool"), "Exclude This Value");
    await expect.poll(count).toBe("18 of 19 events");
    await panel.detail.waitFor({ state: "detached" });
    await panel.button("Unpin payload.tokens.in").click();
    await panel.button("Clear the Query").click();
  });

  test("drop-downs and cells edit the same query", async () => {
    await panel.button("Agent").click();
    await panel.frame.getByRole("option", { name: "writer" }).click();
    await expect.poll(count).toBe("9 of 19 events");
    expect(await panel.frame.getByRole("listbox", { name: "Agent" }).getByRole("option").allTextContents()).toEqual([
      "writer9",
      "researcher8",
      "editor2",
    ]);
    await vscode.screenshot("panel-drop-down");
    await vscode.workbench.page.keyboard.press("Escape");
    await panel.act(panel.row("completed").last().locator('[data-column="run"]'), "Exclude night");
    await expect.poll(count).toBe("4 of 19 events");
    expect(await query()).toBe("agent:writer -run:night");
  });

  test("the query completes fields and values, and marks a mistake where it is", async () => {
    await panel.query.fill("ag");
    await panel.frame.getByRole("option", { name: "agent:" }).waitFor();
    await panel.query.press("Tab");
    await panel.frame.getByRole("option", { name: "editor" }).waitFor();
    await vscode.screenshot("panel-completion");
    await panel.frame.getByRole("option", { name: "editor" }).click();
    await expect.poll(count).toBe("2 of 19 events");

    await panel.search("run:day agnet:writer");
    await expect.poll(() => panel.frame.getByRole("alert").innerText()).toContain("Did you mean agent?");
    expect(await panel.frame.locator(".mistake").textContent()).toBe("agnet");
    await vscode.screenshot("panel-mistake");
    await panel.search("");
  });

  test("dragging over the histogram narrows the time", async () => {
    await expect.poll(() => panel.frame.locator(".bucket.failed").count()).toBe(1);
    await expect.poll(() => panel.frame.getByRole("slider").getAttribute("aria-valuetext")).toContain("19 events");
    await panel.drag(panel.frame.getByRole("slider"), [0.001, 0.5], [0.5, 0.5]);
    await expect.poll(count).toBe("8 of 19 events");
    expect(await query()).toMatch(/^after:2026-03-01T03:00\S+ before:2026-03-01T03:[23]\S+$/);
    await panel.button("Show All Times").click();
    await expect.poll(count).toBe("19 events");
  });

  test("F8 goes to the next failure, and times can be told from it", async () => {
    await panel.grid.press("F8");
    await expect.poll(() => panel.selected("summary")).toContain("429 Too Many Requests");
    await panel.menu("Time Format", "Relative to the Selected Event");
    await expect.poll(() => panel.column("time")).toEqual(expect.arrayContaining(["+0.000 s", "+1.000 s"]));
    await panel.menu("Time Format", "UTC");
    await expect.poll(() => panel.selected("time")).toContain("04:00:05.000");
    await panel.grid.press("Escape");
  });

  test("the matches are copied and exported as written", async () => {
    const expected = TWO_RUNS.split(/(?<=\n)/)
      .filter((text) => text.includes("model_called"))
      .join("");
    await panel.search("9007199254740993");
    await expect.poll(count).toBe("1 of 19 events");
    await panel.menu("More Actions", "Copy Matches");
    await clearNotification("Copied 1 event");
    expect(await vscode.workbench.page.evaluate("navigator.clipboard.readText()")).toBe(expected);

    const exported = async (format: string, name: string) => {
      await panel.exportAs(format, name);
      await clearNotification(`Exported 1 event to ${name}`);
      return readFileSync(join(vscode.folder, name), "utf8");
    };
    expect(await exported("JSON Lines", "matches.jsonl")).toBe(expected);
    expect(await exported("CSV", "matches.csv")).toMatch(
      /^time,agent,run,type,summary,file,line\n2026-03-01T04:00:08.000Z,writer,night,model_called,.*,15\n$/,
    );
  });
}

function timeline() {
  test("it shows the latest run, with the failure, the unfinished agent and the partial read", async () => {
    await panel.tab("Timeline");
    const runs = panel.frame.getByRole("listbox", { name: "Runs" }).getByRole("option");
    await expect
      .poll(() => runs.allTextContents())
      .toEqual([expect.stringMatching(/^night.*13 s$/), expect.stringMatching(/^day.*12 s$/)]);
    await expect
      .poll(() => panel.frame.locator(".shape.bar title").allTextContents())
      .toEqual(["researcher: failed, 5 s", "writer: completed, 5 s", "editor: not finished, 1 s"]);
    expect(await panel.frame.locator(".arrow.suspect title").allTextContents()).toEqual([
      "writer read results/research.json, which researcher wrote as partial",
    ]);
    await vscode.screenshot("panel-timeline");
  });

  test("it zooms, and a click goes to the event though the query hid it", async () => {
    await panel.button("Zoom In (+)").click();
    await panel.shape("editor: not finished").waitFor({ state: "detached" });
    await panel.shape("writer read results/research.json (partial)").click();
    await expect.poll(() => panel.selected("type")).toBe("state_read");
    await panel.button("Line 14").waitFor();
    expect(await query()).toBe("");
  });
}

function following() {
  const log = () => join(vscode.folder, "live", "events.jsonl");
  const lastSummary = async () => (await panel.column("summary")).at(-1);

  test("it waits for a log that does not exist yet, and for the rest of a half-written line", async () => {
    panel = await panel.choose("live");
    await panel.frame.getByText("does not exist yet").waitFor();
    const half = line(1, "slow", "live", "halves", { said: "in two writes" });
    writeFileSync(log(), ticks(0, 1) + half.slice(0, 90));
    await expect.poll(count).toBe("1 event");
    appendFileSync(log(), half.slice(90));
    await expect.poll(() => panel.column("type")).toEqual(["tick", "halves"]);
  });

  test("scrolling up pauses and counts what is new, and a click follows again", async () => {
    appendFileSync(log(), ticks(1, 100));
    await expect.poll(lastSummary).toMatch(/\b100$/);
    await panel.wheel(-200);
    await expect.poll(lastSummary).toMatch(/\b90$/);
    appendFileSync(log(), ticks(101, 7));
    await panel.button("7 new events").waitFor();
    expect(await lastSummary()).toMatch(/\b90$/);
    await vscode.screenshot("panel-paused");
    await panel.button("7 new events").click();
    appendFileSync(log(), ticks(108, 1));
    await expect.poll(lastSummary).toMatch(/\b108$/);
  });

  test("a torn line is a row of its own, with its number", async () => {
    appendFileSync(log(), `{"timestamp":"2026-03-01T\n${ticks(109, 1)}`);
    await panel.row("Unreadable at line 111").waitFor();
    await expect.poll(lastSummary).toMatch(/\b109$/);
  });

  test("it survives the log being truncated, replaced and deleted", async () => {
    writeFileSync(log(), ticks(200, 2));
    await expect.poll(count).toBe("2 events");
    writeFileSync(`${log()}.new`, ticks(300, 3));
    renameSync(`${log()}.new`, log());
    await expect.poll(lastSummary).toMatch(/\b302$/);
    await panel.frame.getByText("events.jsonl was replaced").waitFor();
    rmSync(log());
    await panel.frame.getByText("events.jsonl was deleted").waitFor();
    await expect.poll(count).toBe("0 events");
    writeFileSync(log(), ticks(400, 1));
    await expect.poll(lastSummary).toMatch(/\b400$/);
  });
}
