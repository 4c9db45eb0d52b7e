import * as vscode from "vscode";
import type { Finding } from "../base/finding.js";

export const DIAGNOSTIC_SOURCE = "Fleet State";

/** A finding with no column covers its whole line. */
export function rangeOf({ line, column, endLine = line, endColumn }: Finding): vscode.Range {
  return new vscode.Range(line - 1, (column ?? 1) - 1, endLine - 1, (endColumn ?? Number.MAX_SAFE_INTEGER) - 1);
}

export function diagnosticOf(finding: Finding): vscode.Diagnostic {
  const severity = finding.severity === "error" ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  const diagnostic = new vscode.Diagnostic(rangeOf(finding), finding.message, severity);
  diagnostic.source = DIAGNOSTIC_SOURCE;
  diagnostic.code = finding.rule;
  return diagnostic;
}
