import type { Locator } from "playwright-core";
import { LiveView } from "./coordination.js";
import type { Workbench } from "./workbench.js";

/** What a person does in the Memory view. */
export class MemoryView extends LiveView {
  /** The view that is in sight, once it shows a collection. */
  static async of(workbench: Workbench): Promise<MemoryView> {
    return new MemoryView(await workbench.webview(".memory .filters"));
  }

  override get search(): Locator {
    return this.frame.getByRole("textbox", { name: "Search by meaning" });
  }

  get list(): Locator {
    return this.frame.getByRole("listbox");
  }

  /** The line that tells of the model. */
  get model(): Locator {
    return this.frame.locator(".model");
  }

  /** The texts of the rows that are drawn. */
  texts(): Promise<string[]> {
    return this.list.locator(".text").allInnerTexts();
  }

  /** A filter, or a field of the form. */
  field(name: string): Locator {
    return this.frame.getByLabel(name, { exact: true });
  }
}
