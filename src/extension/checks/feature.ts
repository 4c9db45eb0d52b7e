import * as vscode from "vscode";
import { command, type Feature } from "../feature.js";
import { showInProblems } from "./finding-problems.js";
import { findingsOf } from "./live-findings.js";
import { showScanStatus } from "./scan-status.js";

/** Checks every fleet as it runs, and shows the findings in Problems and the tree. */
export const checks: Feature = (host) => {
  const findings = findingsOf(host);
  const problems = vscode.languages.createDiagnosticCollection("fleetState.checks");
  return [
    findings,
    problems,
    showScanStatus(findings),
    host.fleets.onDidChange(() => findings.followFleets()),
    findings.onDidChange(() => showInProblems(problems, findings.byFleet)),
    command("fleetState.showFindings", () => {
      findings.start();
      return vscode.commands.executeCommand("workbench.panel.markers.view.focus");
    }),
    command("fleetState.stopChecks", () => findings.stop()),
  ];
};
