import type { Frame, Locator } from "playwright-core";
import type { Workbench } from "./workbench.js";

/** What a person does in the Time Travel view, which shows while the tree is in the past. */
export class TimeTravel {
  private constructor(readonly frame: Frame) {}

  static async of(workbench: Workbench): Promise<TimeTravel> {
    return new TimeTravel(await workbench.webview(".time-travel"));
  }

  get slider(): Locator {
    return this.frame.getByRole("slider");
  }

  /** What happened in the step, when, and in which run. */
  status(): Promise<string> {
    return this.frame.locator('[role="status"][aria-busy="false"]').innerText();
  }

  button(name: string): Locator {
    return this.frame.getByRole("button", { name });
  }

  /** Drags the thumb to a share of the way, from 0 to 1. */
  async dragTo(share: number): Promise<void> {
    const { x, y, width, height } = (await this.slider.boundingBox())!;
    const { mouse } = this.frame.page();
    await mouse.move(x + width / 2, y + height / 2);
    await mouse.down();
    await mouse.move(x + width * share, y + height / 2, { steps: 8 });
    await mouse.up();
  }
}
