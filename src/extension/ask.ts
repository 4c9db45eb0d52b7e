// A webview takes the focus back a moment after the palette closes, which would close a prompt that the chosen command
// had just opened. So every prompt stays until it is answered or dismissed with Escape.
import * as vscode from "vscode";

export function askChoice<Item extends vscode.QuickPickItem>(
  items: readonly Item[] | Thenable<readonly Item[]>,
  options: vscode.QuickPickOptions,
): Thenable<Item | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true });
}

export function askText(options: vscode.InputBoxOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({ ...options, ignoreFocusOut: true });
}
