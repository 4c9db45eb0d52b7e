import * as vscode from "vscode";
import { inertText } from "../notify.js";
import type { LiveFindings } from "./live-findings.js";

/** Most logs are checked before anybody could read this. */
const QUIET_MS = 2000;

/** Shows in the status bar that a long log is being checked, and lets a click cancel that. */
export function showScanStatus(findings: LiveFindings): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("fleetState.checking", vscode.StatusBarAlignment.Left);
  item.name = "Fleet State Checks";
  item.command = "fleetState.stopChecks";
  item.tooltip = "Click to stop the checks. Fleet State: Show Findings starts them again.";
  let timer: NodeJS.Timeout | undefined;

  const listener = findings.onDidChange(() => {
    const pending = [...findings.byFleet.values()].find(({ report }) => !report);
    if (pending) {
      item.text = `$(sync~spin) Checking ${inertText(pending.subject.outline.name)}`;
      timer ??= setTimeout(() => item.show(), QUIET_MS);
      return;
    }
    clearTimeout(timer);
    timer = undefined;
    item.hide();
  });
  return vscode.Disposable.from(item, listener, { dispose: () => clearTimeout(timer) });
}
