import * as vscode from "vscode";
import { diagnosticOf } from "../diagnostic.js";
import type { Feature } from "../feature.js";
import { registerQuickFixes } from "./quick-fixes.js";
import { renameProvider } from "./rename-provider.js";
import { isSpecDocument, SPEC_DOCUMENTS, specInDocument } from "./spec-documents.js";

/** Keeps every spec's findings in Problems (from its text while it is open, else from the file), with fixes and F2. */
export const specProblems: Feature = ({ fleets }) => {
  const problems = vscode.languages.createDiagnosticCollection("fleetState.spec");

  const checkDocument = (document: vscode.TextDocument): void => {
    if (!isSpecDocument(document) || document.isClosed) return;
    problems.set(document.uri, specInDocument(document).findings.map(diagnosticOf));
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
    registerQuickFixes((document) => specInDocument(document).findings),
    vscode.languages.registerRenameProvider(SPEC_DOCUMENTS, renameProvider),
  ];
};
