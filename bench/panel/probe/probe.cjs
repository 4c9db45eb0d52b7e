// Notes when VS Code's own watcher reports a log's change, and runs Show Events or opens an echo when asked.
/* eslint-disable @typescript-eslint/no-require-imports -- VS Code loads an extension as CommonJS */
const { appendFileSync, existsSync, readFileSync, rmSync } = require("node:fs");
const { join } = require("node:path");
const vscode = require("vscode");

/** The least that a webview can do with a key: tell the extension, and show its answer. */
function openEcho() {
  const { webview } = vscode.window.createWebviewPanel("echo", "Echo", vscode.ViewColumn.One, { enableScripts: true });
  webview.onDidReceiveMessage((count) => webview.postMessage(count + 1));
  webview.html = `<input class="echo"><output>0</output><script>
    const [vscode, output] = [acquireVsCodeApi(), document.querySelector("output")];
    addEventListener("keydown", () => vscode.postMessage(Number(output.textContent)), true);
    addEventListener("message", ({ data }) => (output.textContent = data));
  </script>`;
}

exports.activate = (context) => {
  const home = join(vscode.workspace.workspaceFolders[0].uri.fsPath, "..");
  const note = (what) => appendFileSync(join(home, "probe-notes"), `${what} ${Date.now()}\n`);
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.jsonl");
  watcher.onDidChange(() => note("change"));

  const request = join(home, "probe-request");
  const poll = setInterval(() => {
    const path = existsSync(request) && readFileSync(request, "utf8");
    if (!path) return;
    rmSync(request);
    note("command");
    if (path === "echo") openEcho();
    else vscode.commands.executeCommand("fleetState.showEvents", vscode.Uri.file(path));
  }, 100);

  context.subscriptions.push(watcher, { dispose: () => clearInterval(poll) });
  note("ready");
};
