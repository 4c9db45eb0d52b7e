import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { _electron, chromium, type Page } from "playwright-core";
import { packagePath } from "../../src/base/package-path.js";
import { ensureBrowser } from "./browser.js";
import { startCodeServer } from "./code-server.js";
import { desktopEnvironment, desktopVsCode, installOnDesktop } from "./desktop.js";
import { profileArguments } from "./profile.js";

export const VSIX = packagePath("fleetstate.vsix");
const VIEWPORT = { width: 1440, height: 900 };
/** With no graphics card, whatever moves is painted by the cores that the tests need. */
const STILL = { "workbench.reduceMotion": "on", "editor.cursorBlinking": "solid" };

export interface WindowOptions {
  /** A folder, or a `.code-workspace` file. */
  path: string;
  settings?: Record<string, unknown>;
  askForTrust?: boolean;
  env?: NodeJS.ProcessEnv;
}

export interface VsCodeWindow {
  page: Page;
  close: () => Promise<void>;
}

type Defer = (cleanUp: () => unknown) => void;

/** Opens real VS Code with the packaged extension in an empty profile, for Playwright to drive. */
export async function openWindow(options: WindowOptions): Promise<VsCodeWindow> {
  const home = mkdtempSync(join(tmpdir(), "vscode-"));
  const cleanUps: (() => unknown)[] = [() => rmSync(home, { recursive: true, force: true, maxRetries: 10 })];
  const defer: Defer = (cleanUp) => cleanUps.unshift(cleanUp);
  const close = async (): Promise<void> => {
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  };

  try {
    const env = { FLEETSTATE_CACHE_DIR: join(home, "cache"), ...options.env };
    const isolated = { ...options, env, settings: { ...STILL, ...options.settings } };
    const executable = await desktopVsCode();
    const page = await (executable ? onDesktop(executable, home, isolated, defer) : inBrowser(home, isolated, defer));
    await page.setViewportSize(VIEWPORT);
    await page.locator(".monaco-workbench .statusbar").waitFor({ timeout: 120_000 });
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function inBrowser(home: string, options: WindowOptions, defer: Defer): Promise<Page> {
  const server = await startCodeServer({ ...options, home, vsix: VSIX });
  defer(server.stop);
  // No name resolves, so VS Code reaches nothing but its own server.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"];
  const browser = await chromium.launch({ executablePath: ensureBrowser(), args });
  defer(() => browser.close());
  const page = await browser.newPage({ viewport: VIEWPORT, permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(server.urlOf(options.path), { timeout: 120_000 });
  return page;
}

async function onDesktop(executablePath: string, home: string, options: WindowOptions, defer: Defer): Promise<Page> {
  // Native dialogs and menus are out of Playwright's reach.
  const drawn = {
    "window.dialogStyle": "custom",
    "window.menuStyle": "custom",
    "window.titleBarStyle": "custom",
    "files.simpleDialog.enable": true,
  };
  const profile = profileArguments(home, { ...drawn, ...options.settings });
  await installOnDesktop(executablePath, profile, VSIX);
  const args = [...profile, "--no-sandbox", "--skip-release-notes", "--disable-updates", options.path];
  if (!options.askForTrust) args.push("--disable-workspace-trust");
  const application = await _electron.launch({ executablePath, args, env: desktopEnvironment(options.env) });
  defer(() => application.close());
  return application.firstWindow();
}
