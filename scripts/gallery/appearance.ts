import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";

/** Each theme's name in the settings, and the class that the workbench has once it is in force. */
export const THEMES = {
  dark: { setting: "Default Dark Modern", className: "vs-dark" },
  light: { setting: "Default Light Modern", className: "vs" },
  "high-contrast": { setting: "Default High Contrast", className: "hc-black" },
} as const;
export type Theme = keyof typeof THEMES;

/** The narrow window leaves an editor about 410 px beside the side bar. */
export const SIZES = { wide: { width: 1440, height: 900 }, narrow: { width: 760, height: 900 } } as const;

/** Changes the theme through the workspace's settings, which moves no focus and closes no menu. */
export async function setTheme(page: Page, folder: string, theme: Theme): Promise<void> {
  const { setting, className } = THEMES[theme];
  mkdirSync(join(folder, ".vscode"), { recursive: true });
  writeFileSync(join(folder, ".vscode", "settings.json"), JSON.stringify({ "workbench.colorTheme": setting }));
  await page.locator(`.monaco-workbench.${className}`).waitFor();
}
