import type { Locator } from "playwright-core";
import type { Workbench } from "./workbench.js";

/** What a person does in Get Started. */
export class Walkthrough {
  private constructor(private readonly workbench: Workbench) {}

  static async open(workbench: Workbench): Promise<Walkthrough> {
    await workbench.run("Fleet State: Get Started");
    // The command opens the page twice, and only then keeps it from being a preview.
    await workbench.activeTab.filter({ hasNot: workbench.page.locator(".italic") }).waitFor();
    return new Walkthrough(workbench);
  }

  /** Opens a step, and waits for its page to show `heading`. */
  async goTo(title: string, heading: string): Promise<void> {
    const step = this.step(title);
    // A click on the step that is open would fold it.
    if ((await step.getAttribute("aria-expanded")) !== "true") await step.locator(".step-title").click();
    await this.workbench.webview(`h2:has-text("${heading}")`);
  }

  async press(title: string, button: string): Promise<void> {
    await this.step(title).getByRole("button", { name: button }).click();
  }

  private step(title: string): Locator {
    return this.workbench.page.locator(".getting-started-step", { hasText: title });
  }
}
