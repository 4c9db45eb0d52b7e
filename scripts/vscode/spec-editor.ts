import type { Frame, Locator } from "playwright-core";
import { Keyboard } from "./keyboard.js";
import type { Workbench } from "./workbench.js";

const exact = (name: string): { name: string; exact: true } => ({ name, exact: true });

/** What a person does in the spec's forms. */
export class SpecEditor {
  readonly keys: Keyboard;

  private constructor(readonly frame: Frame) {
    this.keys = new Keyboard(frame);
  }

  /** The forms that are showing, or about to. Forms in a tab behind stay loaded: name the fleet to tell them apart. */
  static async showing(workbench: Workbench, fleet?: string): Promise<SpecEditor> {
    const named = fleet === undefined ? "" : `[aria-label=${JSON.stringify(`Design of ${fleet}`)}]`;
    return new SpecEditor(await workbench.webview(`.spec-editor nav${named}`));
  }

  /** Opens a spec by its path in the workspace, or with no path the workspace's only one. */
  static async open(workbench: Workbench, path?: string, fleet?: string): Promise<SpecEditor> {
    // Until VS Code has read the extension's manifest, it opens a spec as text.
    await workbench.page.locator(".activitybar").getByRole("tab", { name: "Fleet State" }).waitFor();
    await (path ? workbench.open(path) : workbench.run("Fleet State: Open State Spec"));
    return SpecEditor.showing(workbench, fleet);
  }

  get main(): Locator {
    return this.frame.locator("main");
  }

  get heading(): Locator {
    return this.frame.locator("h1");
  }

  /** A page's entry in the navigation, such as "Files and schemas" or "Diagram". */
  step(label: string): Locator {
    return this.frame.locator("nav button", {
      has: this.frame.locator(".step-label").getByText(label, { exact: true }),
    });
  }

  async goTo(label: string): Promise<void> {
    await this.step(label).click();
  }

  /** The sign beside a step, such as "Answered". */
  sign(label: string): Promise<string | null> {
    return this.step(label).getByRole("img").getAttribute("aria-label");
  }

  async next(): Promise<void> {
    await this.main.getByRole("button", { name: /^Next:/ }).click();
  }

  button(name: string): Locator {
    return this.frame.getByRole("button", exact(name));
  }

  /** A box, list or check box, by its label. */
  control(label: string): Locator {
    return this.main.getByLabel(label, { exact: true });
  }

  /** Types each name into the box for a new `noun`, such as "agent" or "field of the value". */
  async add(noun: string, ...names: string[]): Promise<void> {
    await this.control(`New ${noun}`).click();
    for (const name of names) {
      await this.frame.page().keyboard.type(name);
      await this.frame.page().keyboard.press("Enter");
    }
  }

  /** Replaces what a box holds, key by key. */
  async type(label: string, text: string): Promise<void> {
    await this.control(label).selectText();
    await this.frame.page().keyboard.type(text);
  }

  async choose(label: string, option: string): Promise<void> {
    await this.control(label).selectOption({ label: option });
  }

  /** Shows a piece in "Files and schemas". */
  async showPiece(name: string): Promise<void> {
    await this.goTo("Files and schemas");
    await this.main.getByRole("group", exact("Pieces")).getByTitle(name, { exact: true }).click();
  }

  /** Waits until the document has every edit. */
  async settled(): Promise<void> {
    await this.frame.locator('.spec-editor[data-settled="true"]').waitFor();
  }
}
