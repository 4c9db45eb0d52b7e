import type { Frame, Locator, Page } from "playwright-core";

const PATIENCE_MS = 60_000;

/** What a person does in any VS Code window. */
export class Workbench {
  constructor(readonly page: Page) {
    page.setDefaultTimeout(PATIENCE_MS);
  }

  /** Runs a command by its title in the palette. */
  async run(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  /** The titles that the palette offers for this text. It is closed again. */
  async offered(text: string): Promise<string[]> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${text}`);
    const titles = this.page.locator(".quick-input-list .label-name");
    await titles.getByText(text).first().waitFor();
    const offered = await titles.allInnerTexts();
    await this.page.keyboard.press("Escape");
    return offered;
  }

  /** Opens a file by its path in the workspace, in its default editor. */
  async open(path: string): Promise<void> {
    await this.quickOpen(path, path.split("/").at(-1) ?? path);
  }

  /** Chooses from the quick pick that is showing. */
  async pick(label: string): Promise<void> {
    await this.quickPickRow(label).click();
  }

  /** Answers the input box that is showing. */
  async answer(text: string): Promise<void> {
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item", { hasText: text });
  }

  get activeTab(): Locator {
    return this.page.locator(".editor-group-container.active .tab.active");
  }

  /** The rows of the Problems panel, which must be showing. */
  problems(): Promise<string[]> {
    return this.page.locator(".markers-panel .monaco-list-row").allInnerTexts();
  }

  /** The names of the extensions that VS Code has activated, once it has activated all that start-up calls for. */
  async runningExtensions(): Promise<string[]> {
    await this.run("Developer: Show Running Extensions");
    const names = this.page.locator(".runtime-extensions-editor .monaco-list-row .name");
    // This one asks to be activated when start-up has finished.
    await names.getByText("Merge Conflict").waitFor();
    return names.allInnerTexts();
  }

  /** The document of the webview in which `selector` is visible. */
  async webview(selector: string): Promise<Frame> {
    return this.retry(async () => {
      for (const frame of this.page.frames()) {
        if (!frame.parentFrame()?.url().includes("extensionId=")) continue;
        if (await frame.locator(selector).first().isVisible()) return frame;
      }
      throw new Error(`No webview shows ${selector}.`);
    });
  }

  /** While VS Code starts, the palette loses keys and focus and lacks commands, so the whole gesture is retried. */
  private async quickOpen(typed: string, label: string): Promise<void> {
    const timeout = 5000;
    await this.retry(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(typed, { timeout });
      await this.quickPickRow(label).waitFor({ timeout });
      // A slow click gets longer, since trying again after one that did land would run the command twice.
      await this.quickPickRow(label).click({ timeout: 4 * timeout });
    });
  }

  private quickPickRow(label: string): Locator {
    const rows = this.page.locator(".quick-input-list .monaco-list-row");
    return rows.filter({ has: this.page.locator(".label-name", { hasText: label }) }).first();
  }

  private async retry<Result>(attempt: () => Promise<Result>): Promise<Result> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await this.page.waitForTimeout(100);
      }
    }
  }
}
