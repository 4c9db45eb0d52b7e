import type { Frame } from "playwright-core";
import type { Workbench } from "../vscode/workbench.js";

/** One state of one view. */
export interface Scene {
  name: string;
  /** Brings the view up, from where the scene before left the window. Gives its document if it is a webview. */
  show: (workbench: Workbench, folder: string) => Promise<Frame | undefined>;
}

/** A workspace, and the scenes that one window on it shows in turn. Each file in `rooms/` exports one as `room`. */
export interface Room {
  /** Fills the empty folder before VS Code starts. */
  furnish: (folder: string) => unknown;
  scenes: Scene[];
}
