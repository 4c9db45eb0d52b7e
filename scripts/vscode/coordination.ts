import type { Frame, Locator } from "playwright-core";
import { Keyboard } from "./keyboard.js";
import type { Workbench } from "./workbench.js";

export class LiveView {
  readonly keys: Keyboard;

  protected constructor(readonly frame: Frame) {
    this.keys = new Keyboard(frame);
  }

  get detail(): Locator {
    return this.frame.getByRole("region", { name: /^Selected/ });
  }

  get search(): Locator {
    return this.frame.getByRole("textbox");
  }

  button(name: string | RegExp): Locator {
    return this.frame.getByRole("button", { name });
  }
}

/** What a person does on a task board. */
export class BoardView extends LiveView {
  /** The board that is in sight, once it has a column of this name. */
  static async of(workbench: Workbench, status: string): Promise<BoardView> {
    return new BoardView(await workbench.webview(`.board h2:has-text(${JSON.stringify(status)})`));
  }

  /** Each column's heading and the ids of its cards in sight: `pending 2: a b`. */
  async text(): Promise<string> {
    const lines = (await this.frame.locator(".column").all()).map(async (column) => {
      const heading = (await column.locator("h2").innerText()).replace(/\s+/g, " ").trim();
      return [`${heading}:`, ...(await column.locator(".id").allInnerTexts())].join(" ");
    });
    return (await Promise.all(lines)).join("\n");
  }

  card(id: string): Locator {
    return this.frame.getByRole("option").filter({ has: this.frame.locator(".id").getByText(id, { exact: true }) });
  }

  column(status: string): Locator {
    return this.frame.getByRole("listbox", { name: status });
  }
}

/** What a person does in the knowledge view. */
export class KnowledgeView extends LiveView {
  static async of(workbench: Workbench): Promise<KnowledgeView> {
    return new KnowledgeView(await workbench.webview(".knowledge .tabs"));
  }

  get graph(): Locator {
    return this.frame.getByRole("region", { name: "Graph" });
  }

  get rows(): Locator {
    return this.frame.getByRole("rowgroup").getByRole("row");
  }

  node(name: string): Locator {
    return this.graph.getByRole("button").filter({ has: this.frame.getByText(name, { exact: true }) });
  }
}
