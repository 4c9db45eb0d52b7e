import type { Frame, Locator } from "playwright-core";
import type { Workbench } from "./workbench.js";

/** What a person does in the Why tab. */
export class WhyView {
  private constructor(readonly frame: Frame) {}

  /** The tab, once it has answered for a title with this text in it. */
  static async of(workbench: Workbench, title: string): Promise<WhyView> {
    return new WhyView(await workbench.webview(`.why:has(.card) h1:has-text(${JSON.stringify(title)})`));
  }

  get verdict(): Locator {
    return this.frame.getByRole("status");
  }

  get suspect(): Locator {
    return this.step("First suspect");
  }

  get selected(): Locator {
    return this.frame.getByRole("option", { selected: true });
  }

  get detail(): Locator {
    return this.frame.getByRole("region", { name: "Selected step" });
  }

  step(text: string | RegExp): Locator {
    return this.frame.getByRole("option").filter({ hasText: text });
  }

  /** From the value back to its sources. */
  titles(): Promise<string[]> {
    return this.frame.locator(".card strong").allTextContents();
  }

  button(name: string | RegExp): Locator {
    return this.frame.getByRole("button", { name });
  }
}
