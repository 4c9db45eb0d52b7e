import * as vscode from "vscode";
import { visibleText } from "../base/visible-text.js";

const ZERO_WIDTH_SPACE = "\u200b";

/** Notifications make a link of `[label](command:…)`, and labels make an icon of `$(name)`. This breaks both up unseen. */
export function inertText(text: string): string {
  const oneLine = text.replace(/\s+/g, (gap) => (gap.includes("\n") ? " " : gap));
  return visibleText(oneLine).replace(/([\]$])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

export function showInformation<Action extends string>(
  text: string,
  ...actions: Action[]
): Thenable<Action | undefined> {
  return vscode.window.showInformationMessage(inertText(text), ...actions);
}

export function showWarning<Action extends string>(text: string, ...actions: Action[]): Thenable<Action | undefined> {
  return vscode.window.showWarningMessage(inertText(text), ...actions);
}

export function showError<Action extends string>(text: string, ...actions: Action[]): Thenable<Action | undefined> {
  return vscode.window.showErrorMessage(inertText(text), ...actions);
}
