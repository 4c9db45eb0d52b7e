import type { Frame, Locator } from "playwright-core";
import type { Workbench } from "./workbench.js";

/** What a person does in a log view, in the panel or in an editor tab. */
export class LogPanel {
  private constructor(
    readonly workbench: Workbench,
    readonly frame: Frame,
  ) {}

  /** Runs Show Events. */
  static async show(workbench: Workbench): Promise<LogPanel> {
    await workbench.run("Fleet State: Show Events");
    return LogPanel.inPanel(workbench);
  }

  /** The view in the panel, once it shows the fleet or log of this name. */
  static async inPanel(workbench: Workbench, name = ""): Promise<LogPanel> {
    return new LogPanel(workbench, await workbench.webview(`.log .source:has-text(${JSON.stringify(name)})`));
  }

  /** The view in the editor tab that is showing, once it has this text in it. */
  static async inEditor(workbench: Workbench, text = ""): Promise<LogPanel> {
    const selector = `.log:has(.toolbar):not(:has(.source)):has-text(${JSON.stringify(text)})`;
    return new LogPanel(workbench, await workbench.webview(selector));
  }

  get query(): Locator {
    return this.frame.getByRole("combobox", { name: "Query" });
  }

  get grid(): Locator {
    return this.frame.getByRole("grid");
  }

  get detail(): Locator {
    return this.frame.getByRole("region", { name: "Selected event" });
  }

  button(name: string | RegExp): Locator {
    return this.frame.getByRole("button", { name, exact: true });
  }

  row(text: string | RegExp): Locator {
    return this.frame.locator(".row", { hasText: text });
  }

  /** One column of the rows in view: `line`, `time`, `file`, `agent`, `run`, `type`, `summary` or a pinned field. */
  column(name: string): Promise<string[]> {
    return this.frame.locator(`.row [data-column=${JSON.stringify(name)}]`).allTextContents();
  }

  /** That column of the selected row, if it is in view. */
  async selected(name: string): Promise<string | undefined> {
    const cells = this.frame.locator(`.row[aria-selected="true"] [data-column=${JSON.stringify(name)}]`);
    return (await cells.allTextContents())[0];
  }

  /** Such as `3 of 120 events`. */
  count(): Promise<string> {
    return this.frame.locator(".count").innerText();
  }

  /** The line of the detail that shows this key. */
  value(key: string): Locator {
    return this.detail.getByRole("treeitem").filter({ has: this.frame.getByText(`${key}:`, { exact: true }) });
  }

  /** A bar or mark of the timeline, by the words of its tooltip. */
  shape(description: string | RegExp): Locator {
    return this.frame.locator(".shape", { hasText: description });
  }

  async select(text: string | RegExp): Promise<void> {
    await this.row(text).last().locator('[data-column="summary"]').click();
  }

  async search(query: string): Promise<void> {
    await this.query.fill(query);
    await this.query.press("Enter");
  }

  /** Clicks one of the buttons that appear on a cell, a value or a facet under the pointer. */
  async act(target: Locator, label: string): Promise<void> {
    await target.hover();
    await target.getByTitle(label, { exact: true }).click();
  }

  /** Opens a toolbar button's menu, and chooses from it. */
  async menu(button: string, item: string): Promise<void> {
    await this.button(button).click();
    await this.frame.getByRole("menu").getByText(item, { exact: true }).click();
  }

  /** Exports the matches under the name that is offered, which must be this one. */
  async exportAs(format: string, name: string): Promise<void> {
    const { page } = this.workbench;
    await this.menu("More Actions", `Export Matches as ${format}…`);
    await page.waitForFunction(
      `document.querySelector(".quick-input-box input")?.value.endsWith(${JSON.stringify(name)})`,
    );
    await page.keyboard.press("Enter");
  }

  async tab(name: "Events" | "Timeline"): Promise<void> {
    await this.frame.getByRole("tab", { name }).click();
  }

  async wheel(pixels: number): Promise<void> {
    await this.frame.locator(".rows").hover();
    await this.workbench.page.mouse.wheel(0, pixels);
  }

  /** Drags between two points of an element, each given as parts of its width and height. */
  async drag(element: Locator, from: [number, number], to: [number, number]): Promise<void> {
    const { mouse } = this.workbench.page;
    const box = await element.boundingBox();
    if (!box) throw new Error("The element to drag is not showing.");
    await mouse.move(box.x + from[0] * box.width, box.y + from[1] * box.height);
    await mouse.down();
    await mouse.move(box.x + to[0] * box.width, box.y + to[1] * box.height, { steps: 4 });
    await mouse.up();
  }

  /** Shows another fleet or log in the panel. */
  async choose(name: string): Promise<LogPanel> {
    await this.frame.locator(".source").click();
    await this.workbench.pick(name);
    return LogPanel.inPanel(this.workbench, name);
  }
}
