import type { Frame, Locator } from "playwright-core";

const MAX_TAB_STOPS = 30;

/** The keyboard alone, in one webview. A locator's own `press` would put the focus there first, and so hide its loss. */
export class Keyboard {
  constructor(private readonly frame: Frame) {}

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.frame.page().keyboard.press(key);
  }

  type(text: string): Promise<void> {
    return this.frame.page().keyboard.type(text);
  }

  /** Waits for the focus to be on this element. */
  async isOn(target: Locator): Promise<void> {
    await target.and(this.frame.locator(":focus")).waitFor();
  }

  /** Presses Tab, or another key, until the focus is on this element. */
  async tabTo(target: Locator, key = "Tab"): Promise<void> {
    await target.waitFor();
    for (let stops = 0; (await target.and(this.frame.locator(":focus")).count()) === 0; stops++) {
      if (stops === MAX_TAB_STOPS) throw new Error(`${key} does not lead to the control in ${stops} presses.`);
      await this.press(key);
    }
  }

  /** Chooses from the view's own menu, which has just been opened. */
  async choose(item: string): Promise<void> {
    const menu = this.frame.getByRole("menu");
    await this.isOn(menu);
    const index = (await menu.locator("> *").allTextContents()).indexOf(item);
    if (index < 0) throw new Error(`The menu has no item ${item}.`);
    await this.press(...Array<string>(index).fill("ArrowDown"), "Enter");
  }
}
