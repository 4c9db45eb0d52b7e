import { join } from "node:path";
import { afterAll, afterEach, beforeAll } from "vitest";
import { toolPath } from "../../../scripts/programs.js";
import { openWindow, type VsCodeWindow, type WindowOptions } from "../../../scripts/vscode/window.js";
import { Workbench } from "../../../scripts/vscode/workbench.js";
import { createFolder, type Files, removeFolder } from "../../support/workspace.js";

interface Options extends Omit<WindowOptions, "path"> {
  /** What to open, relative to the folder: a subfolder or a `.code-workspace` file. */
  open?: string;
  /** Fills the folder further before VS Code starts. */
  prepare?: (folder: string) => unknown;
}

/** One window of real VS Code with the packaged extension, on a new folder, for all the tests of a file. */
export function useVsCode(files: Files, options: Options = {}) {
  let window: VsCodeWindow | undefined;
  const shared = {
    folder: "",
    workbench: undefined as unknown as Workbench,
    /** Saves the window as `.cache/screenshots/NAME.png`. */
    screenshot: (name: string) => window?.page.screenshot({ path: toolPath("screenshots", `${name}.png`) }),
  };

  beforeAll(async () => {
    shared.folder = createFolder(files);
    await options.prepare?.(shared.folder);
    window = await openWindow({ ...options, path: join(shared.folder, options.open ?? "") });
    shared.workbench = new Workbench(window.page);
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") await shared.screenshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 80)}`);
  });
  afterAll(async () => {
    await window?.close();
    removeFolder(shared.folder);
  });
  return shared;
}
