import { beforeAll, describe, expect, test } from "vitest";
import { Keyboard } from "../../../scripts/vscode/keyboard.js";
import { LogPanel } from "../../../scripts/vscode/log-panel.js";
import type { useVsCode } from "../support/vscode.js";

let panel: LogPanel;
let keys: Keyboard;
const count = () => panel.count();

/** Each test goes on from where the one before left the focus, in the log of two runs. */
export function describeByKeyboard(vscode: ReturnType<typeof useVsCode>) {
  describe("by keyboard alone", () => {
    beforeAll(async () => {
      panel = await LogPanel.show(vscode.workbench);
      keys = new Keyboard(panel.frame);
    });
    describe("finding", finding);
    describe("the columns and the detail", columnsAndDetail);
    describe("the timeline", timeline);
  });
}

async function clearQuery() {
  await keys.press("ControlOrMeta+f");
  await keys.isOn(panel.query);
  await keys.press("Backspace", "Escape");
  await expect.poll(count).toBe("19 events");
  await keys.isOn(panel.grid);
}

function finding() {
  test("the query is completed, and a facet filters and excludes", async () => {
    await keys.isOn(panel.grid);
    await keys.press("ControlOrMeta+f");
    await keys.isOn(panel.query);
    await keys.type("run:n");
    await panel.frame.getByRole("option", { name: "night" }).waitFor();
    await expect.poll(() => panel.frame.getByRole("option").count()).toBe(1);
    await keys.press("Tab");
    await expect.poll(count).toBe("11 of 19 events");

    await keys.tabTo(panel.button("Agent"));
    await keys.press("Enter");
    await panel.frame.getByRole("option", { name: "editor" }).waitFor();
    await keys.press("Space");
    await expect.poll(count).toBe("5 of 19 events");
    await keys.press("End", "-", "Escape");
    await expect.poll(() => panel.query.inputValue()).toBe("run:night agent:writer -agent:editor");
    await keys.isOn(panel.button("Agent"));
    await clearQuery();
  });

  test("the time is narrowed, and the button that undoes it does not take the focus with it", async () => {
    const histogram = panel.frame.getByRole("slider");
    await expect.poll(() => histogram.getAttribute("aria-valuetext")).toContain("19 events");
    await keys.tabTo(histogram, "Shift+Tab");
    await keys.press("End", "Shift+PageUp", "Enter");
    await expect.poll(count).toBe("11 of 19 events");
    await keys.tabTo(panel.button("Show All Times"));
    await keys.press("Enter");
    await expect.poll(count).toBe("19 events");
    await keys.isOn(panel.grid);
  });
}

function columnsAndDetail() {
  const widthOf = async (selector: string) => (await panel.frame.locator(selector).first().boundingBox())!.width;

  test("a value of the next failure is pinned and excluded, and the detail is resized", async () => {
    await keys.press("F8");
    await panel.value("error").waitFor();
    const before = await widthOf(".detail");
    await keys.tabTo(panel.frame.getByRole("separator"));
    await keys.press("ArrowLeft");
    await expect.poll(() => widthOf(".detail")).toBeGreaterThan(before);
    await keys.press("ArrowRight");

    await keys.tabTo(panel.detail.getByRole("tree"));
    await keys.press("ArrowRight", "Shift+F10");
    await keys.choose("Pin as a Column");
    await expect.poll(() => panel.selected("payload.error")).toBe("429 Too Many Requests");
    await keys.press("Shift+F10");
    await keys.choose("Exclude This Value");
    await expect.poll(count).toBe("18 of 19 events");
    await keys.isOn(panel.grid);

    await keys.tabTo(panel.button("Unpin payload.error"));
    await keys.press("Enter");
    await keys.isOn(panel.grid);
    await clearQuery();
  });

  test("Home scrolls a long record back to its first line", async () => {
    const tree = panel.detail.getByRole("tree");
    const scrolled = () => tree.evaluate((element) => element.scrollTop);
    await keys.press("End", ...Array(4).fill("ArrowUp"));
    await panel.value("html").waitFor();
    await keys.press("Enter", ...Array(4).fill("ArrowDown"), "ArrowRight");
    await panel.value("bytes").waitFor();
    await keys.press("End");
    await expect.poll(scrolled).toBeGreaterThan(0);
    await keys.press("Home");
    await expect.poll(scrolled).toBe(0);
    await keys.press("Escape", "Escape");
    await panel.detail.waitFor({ state: "detached" });
  });

  test("a column is widened, and its field is corrected", async () => {
    const before = await widthOf(".heading.name");
    await keys.tabTo(panel.button("Agent agent_id"));
    await keys.press("Shift+ArrowRight");
    await expect.poll(() => widthOf(".heading.name")).toBeGreaterThan(before);

    const takeField = async (typed: string, heading: string) => {
      await keys.press("Enter");
      await panel.workbench.page.locator('.quick-input-box input[placeholder^="Choose a field"]:focus').waitFor();
      await keys.type(typed);
      await panel.workbench.page.locator(".quick-input-list .focused", { hasText: typed }).waitFor();
      await keys.press("Enter");
      await keys.isOn(panel.grid);
      await keys.tabTo(panel.button(heading));
    };
    await takeField("invocation_id", "Agent invocation_id");
    await takeField("Detect it", "Agent agent_id");
  });
}

function timeline() {
  const plot = () => panel.frame.getByRole("listbox", { name: /^Timeline/ });

  test("a row's menu leads to its run, which is zoomed and panned, and a mark leads back", async () => {
    await keys.tabTo(panel.grid, "Shift+Tab");
    await keys.press("Home");
    await expect.poll(() => panel.selected("run")).toBe("day");
    await keys.press("Shift+F10");
    await keys.choose("Show Run in Timeline");
    await panel.shape("researcher: completed").waitFor();
    await keys.tabTo(panel.frame.getByRole("tab", { name: "Timeline" }), "Shift+Tab");
    await keys.tabTo(panel.frame.getByRole("listbox", { name: "Runs" }));
    await keys.press("ArrowUp");
    await panel.shape("editor: not finished").waitFor();

    await keys.tabTo(plot());
    await keys.press("Home", "+");
    await panel.shape("editor: not finished").waitFor({ state: "detached" });
    await keys.press(...Array(4).fill("Shift+ArrowRight"));
    await panel.shape("editor: not finished").waitFor();
    await keys.tabTo(panel.button("Show the Whole Run (0)"), "Shift+Tab");
    await keys.press("Enter");
    await keys.isOn(plot());

    await keys.press("ArrowDown", "End", "Enter");
    await expect.poll(() => panel.selected("summary")).toContain("results/article.md");
    await keys.isOn(panel.grid);
  });

  test("the arrow keys change the tab", async () => {
    await keys.tabTo(panel.frame.getByRole("tab", { name: "Events" }), "Shift+Tab");
    await keys.press("ArrowRight");
    await plot().waitFor();
    await keys.isOn(panel.frame.getByRole("tab", { name: "Timeline" }));
  });
}
