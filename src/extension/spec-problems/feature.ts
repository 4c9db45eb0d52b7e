import * as vscode from "vscode";
import { isSpecFile, loadSpec } from "../../spec/spec-file.js";
import { diagnosticOf } from "../diagnostic.js";
import type { Feature } from "../feature.js";

/** Keeps every spec's findings in Problems: from its text while it is open, else from the file. */
export const specProblems: Feature = ({ fleets }) => {
  const problems = vscode.languages.createDiagnosticCollection("fleetState.spec");

  const checkDocument = (document: vscode.TextDocument): void => {
    if (!isSpecDocument(document)) return;
    problems.set(document.uri, loadSpec(document.uri.fsPath, document.getText()).findings.map(diagnosticOf));
  };
  const checkAll = (): void => {
    problems.clear();
    for (const { loaded } of fleets.all) {
      if (loaded) problems.set(vscode.Uri.file(loaded.file), loaded.findings.map(diagnosticOf));
    }
    vscode.workspace.textDocuments.forEach(checkDocument);
  };

  checkAll();
  return [
    problems,
    fleets.onDidChange(checkAll),
    vscode.workspace.onDidOpenTextDocument(checkDocument),
    vscode.workspace.onDidChangeTextDocument(({ document }) => checkDocument(document)),
    vscode.workspace.onDidCloseTextDocument((document) => isSpecDocument(document) && checkAll()),
  ];
};

function isSpecDocument({ uri, isClosed }: vscode.TextDocument): boolean {
  return !isClosed && uri.scheme === "file" && isSpecFile(uri.fsPath);
}
