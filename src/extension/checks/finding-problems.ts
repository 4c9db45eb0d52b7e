import * as vscode from "vscode";
import { visibleText } from "../../base/visible-text.js";
import type { CheckFinding, Evidence } from "../../history/checks/check-finding.js";
import { diagnosticOf } from "../diagnostic.js";
import type { Checked } from "./live-findings.js";

const LINKED_REPEATS = 5;

/** Puts each finding in Problems at its event, with the events that prove it below. */
export function showInProblems(collection: vscode.DiagnosticCollection, fleets: ReadonlyMap<string, Checked>): void {
  const byFile = new Map<string, Map<string, vscode.Diagnostic>>();
  for (const [fleetId, { report }] of fleets) {
    for (const finding of report?.findings ?? []) {
      const inFile = byFile.get(finding.file) ?? new Map<string, vscode.Diagnostic>();
      // Two specs can share a log.
      byFile.set(finding.file, inFile.set(`${finding.line} ${finding.message}`, problemOf(fleetId, finding)));
    }
  }
  const gone = [...collection].map(([uri]) => uri).filter(({ fsPath }) => !byFile.has(fsPath));
  for (const uri of gone) collection.delete(uri);
  for (const [file, diagnostics] of byFile) collection.set(vscode.Uri.file(file), [...diagnostics.values()]);
}

function problemOf(fleetId: string, finding: CheckFinding): vscode.Diagnostic {
  const { rule, file, line, evidence, repeats } = finding;
  const diagnostic = diagnosticOf({ ...finding, message: visibleText(finding.message) });
  diagnostic.relatedInformation = [
    ...evidence.map((event) => linkTo(event, event.label)),
    ...repeats.slice(-LINKED_REPEATS).map((event) => linkTo(event, `again: ${event.label}`)),
  ];
  if (evidence.some((event) => event.file === file)) {
    const query = JSON.stringify([{ fleetId, file, line }]);
    diagnostic.code = {
      value: rule,
      target: vscode.Uri.from({ scheme: "command", path: "fleetState.showEvents", query }),
    };
  }
  return diagnostic;
}

function linkTo({ file, line }: Evidence, label: string): vscode.DiagnosticRelatedInformation {
  const location = new vscode.Location(vscode.Uri.file(file), new vscode.Position(line - 1, 0));
  return new vscode.DiagnosticRelatedInformation(location, visibleText(label));
}
