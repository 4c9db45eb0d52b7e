import * as vscode from "vscode";
import type { Fix, SpecFinding } from "../../spec/problem.js";
import { diagnosticOf, rangeOf } from "../diagnostic.js";
import { inertText } from "../notify.js";
import { SPEC_DOCUMENTS, workspaceEditOf } from "./spec-documents.js";

/** Its text edits are worked out only if it is chosen. */
class FixAction extends vscode.CodeAction {
  constructor(
    readonly document: vscode.TextDocument,
    readonly fix: Fix,
  ) {
    super(inertText(fix.title), vscode.CodeActionKind.QuickFix);
  }
}

/** Offers the fixes of the findings on the cursor's line. `commandOf` gives a remedy that is not an edit. */
export function registerQuickFixes(
  findingsOf: (document: vscode.TextDocument) => readonly SpecFinding[],
  commandOf?: (finding: SpecFinding, document: vscode.TextDocument) => vscode.Command | undefined,
): vscode.Disposable {
  function actionsFor(finding: SpecFinding, document: vscode.TextDocument): vscode.CodeAction[] {
    const actions: vscode.CodeAction[] = (finding.fixes ?? []).map((fix) => new FixAction(document, fix));
    const command = commandOf?.(finding, document);
    if (command)
      actions.push(Object.assign(new vscode.CodeAction(command.title, vscode.CodeActionKind.QuickFix), { command }));
    for (const action of actions) action.diagnostics = [diagnosticOf(finding)];
    return actions;
  }

  const provider: vscode.CodeActionProvider = {
    provideCodeActions(document, range) {
      const onLine = findingsOf(document).filter(({ line }) => line > range.start.line && line <= range.end.line + 1);
      const touched = onLine.filter((finding) => rangeOf(finding).intersection(range));
      return (touched.length > 0 ? touched : onLine).flatMap((finding) => actionsFor(finding, document));
    },
    resolveCodeAction(action) {
      if (action instanceof FixAction) action.edit = workspaceEditOf(action.document, action.fix.edits);
      return action;
    },
  };
  return vscode.languages.registerCodeActionsProvider(SPEC_DOCUMENTS, provider, {
    providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
  });
}
