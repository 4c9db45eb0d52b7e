// Installs the VS Code that the tests drive, unless it is there, and names it.
import { ensureBrowser } from "./vscode/browser.js";
import { ensureCodeServer } from "./vscode/code-server.js";
import { desktopVsCode } from "./vscode/desktop.js";

console.log((await desktopVsCode()) ?? `${ensureCodeServer()} in ${ensureBrowser()}`);
