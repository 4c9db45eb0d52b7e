import * as vscode from "vscode";
import { findingRows, withFindings } from "../../fleet/diagnosis/finding-rows.js";
import { command, type Feature } from "../feature.js";
import { treeOf } from "../state-tree/feature.js";
import { FindingProblems } from "./finding-problems.js";
import { findingsOf } from "./live-findings.js";
import { showScanStatus } from "./scan-status.js";

/** Checks every fleet as it runs, and shows the findings in Problems and the tree. */
export const checks: Feature = (host) => {
  const findings = findingsOf(host);
  const problems = new FindingProblems(findings.byFleet);
  const of = (fleetId: string) => findings.byFleet.get(fleetId)?.report?.findings ?? [];
  return [
    findings,
    problems,
    showScanStatus(findings),
    treeOf(host).addDecorator({
      decorate: (fleetId, row) => withFindings(row, of(fleetId)),
      rowsUnder: (fleetId, parent) => findingRows(parent, of(fleetId), findings.byFleet.get(fleetId)?.problem),
      onDidChange: findings.onDidChange,
    }),
    host.fleets.onDidChange(() => findings.followFleets()),
    findings.onDidChange(() => problems.show()),
    command("fleetState.showFindings", () => {
      findings.start();
      return vscode.commands.executeCommand("workbench.panel.markers.view.focus");
    }),
    command("fleetState.stopChecks", () => findings.stop()),
  ];
};
