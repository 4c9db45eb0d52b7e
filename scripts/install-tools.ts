// Installs the Python packages and the VS Code that the tests use, unless they are there, and names them.
import { ensurePython } from "./python.js";
import { ensureBrowser } from "./vscode/browser.js";
import { ensureCodeServer } from "./vscode/code-server.js";
import { desktopVsCode } from "./vscode/desktop.js";

console.log(await ensurePython());
console.log((await desktopVsCode()) ?? `${ensureCodeServer()} in ${ensureBrowser()}`);
