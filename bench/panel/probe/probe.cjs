// Notes when VS Code's own watcher reports a log's change, and runs Show Events when the benchmark asks for it.
/* eslint-disable @typescript-eslint/no-require-imports -- VS Code loads an extension as CommonJS */
const { appendFileSync, existsSync, readFileSync, rmSync } = require("node:fs");
const { join } = require("node:path");
const vscode = require("vscode");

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
    vscode.commands.executeCommand("fleetState.showEvents", vscode.Uri.file(path));
  }, 100);

  context.subscriptions.push(watcher, { dispose: () => clearInterval(poll) });
  note("ready");
};
