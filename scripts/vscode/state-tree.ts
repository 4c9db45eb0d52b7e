import type { Locator } from "playwright-core";
import type { Workbench } from "./workbench.js";

/** What a person does in the Fleet State side bar. A row is found by its label, or the labels that lead down to it. */
export class StateTree {
  readonly view: Locator;
  readonly statusItem: Locator;
  private readonly rows: Locator;

  constructor(private readonly workbench: Workbench) {
    this.view = workbench.page.locator('[id="workbench.view.extension.fleetState"]');
    this.statusItem = workbench.page.locator('.statusbar-item[id$="fleetState.status"]');
    this.rows = this.view.locator(".monaco-list-rows > .monaco-list-row");
  }

  async show(): Promise<void> {
    await this.workbench.run("Fleet State: Show State");
    await this.view.waitFor();
  }

  /** The rows in sight, indented, each as a screen reader gives it: the label, its facts and its mark. */
  async text(): Promise<string> {
    return (await this.read()).map(({ level, spoken }) => `${"  ".repeat(level - 1)}${spoken}`).join("\n");
  }

  /** Waits for the row to be in sight. */
  async row(...labels: string[]): Promise<Locator> {
    const deadline = Date.now() + 60_000;
    for (;;) {
      const rows = await this.read();
      const found = rowAt(rows, labels);
      if (found) {
        // Rows move as others come and go, so a row's position would not do.
        const twins = rows.filter(({ level, label }) => level === found.level && label === found.label);
        const name = this.workbench.page.locator(".label-name").getByText(found.label, { exact: true });
        const level = this.view.locator(`.monaco-list-rows > [aria-level="${found.level}"]`);
        return level.filter({ has: name }).nth(twins.indexOf(found));
      }
      if (Date.now() > deadline) throw new Error(`No row ${labels.join(" > ")} in:\n${await this.text()}`);
      await this.workbench.page.waitForTimeout(50);
    }
  }

  async click(...labels: string[]): Promise<void> {
    await (await this.row(...labels)).locator(".label-name").click();
  }

  async expand(...labels: string[]): Promise<void> {
    await this.setExpanded(labels, true);
  }

  async collapse(...labels: string[]): Promise<void> {
    await this.setExpanded(labels, false);
  }

  /** Clicks one of the buttons that a row shows under the pointer. */
  async act(action: string, ...labels: string[]): Promise<void> {
    const row = await this.row(...labels);
    await row.hover();
    await row.getByRole("button", { name: action }).click();
  }

  /** Clicks a button in the side bar's title. */
  async press(action: string): Promise<void> {
    await this.workbench.page.locator(".part.sidebar .title-actions").getByRole("button", { name: action }).click();
  }

  /** Chooses from a row's context menu. */
  async choose(item: string, ...labels: string[]): Promise<void> {
    // A refresh can move another row under the pointer just as it clicks. The row with the menu has the focus.
    for (let triesLeft = 3; ; triesLeft--) {
      const row = await this.row(...labels);
      await row.click({ button: "right" });
      await this.workbench.page.locator(".monaco-menu").first().waitFor();
      if (triesLeft === 0 || (await row.getAttribute("class"))?.split(" ").includes("focused")) break;
      await this.workbench.page.keyboard.press("Escape");
    }
    // A menu ignores clicks for a moment after it opens, and never ignores keys.
    await this.workbench.page.getByRole("menuitem", { name: item }).hover();
    await this.workbench.page.keyboard.press("Enter");
  }

  selected(): Promise<string[]> {
    return this.view.locator(".monaco-list-row.selected .label-name").allInnerTexts();
  }

  private async setExpanded(labels: string[], expanded: boolean): Promise<void> {
    const row = await this.row(...labels);
    if ((await row.getAttribute("aria-expanded")) !== String(expanded)) await row.locator(".monaco-tl-twistie").click();
  }

  private async read(): Promise<SeenRow[]> {
    const rows = await this.rows.evaluateAll((elements: RowElement[]) =>
      elements.map((element) => ({
        index: Number(element.getAttribute("data-index")),
        level: Number(element.getAttribute("aria-level")),
        label: element.querySelector(".label-name")?.textContent ?? "",
        spoken: element.getAttribute("aria-label") ?? "",
      })),
    );
    return rows.sort((a, b) => a.index - b.index);
  }
}

/** Scripts are compiled without the browser's types. */
interface RowElement {
  getAttribute: (name: string) => string | null;
  querySelector: (selector: string) => { textContent: string | null } | null;
}

interface SeenRow {
  index: number;
  level: number;
  label: string;
  spoken: string;
}

function rowAt(rows: SeenRow[], [label, ...below]: string[]): SeenRow | undefined {
  const index = rows.findIndex((row) => row.label === label);
  const row = rows[index];
  if (!row || below.length === 0) return row;
  const after = rows.slice(index + 1);
  const end = after.findIndex(({ level }) => level <= row.level);
  return rowAt(end < 0 ? after : after.slice(0, end), below);
}
