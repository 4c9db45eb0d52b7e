import * as vscode from "vscode";
import { hasErrors } from "../../base/finding.js";
import { messageOf } from "../../base/refusal.js";
import { showError } from "../notify.js";
import { isSpecDocument, specInDocument } from "../spec-problems/spec-documents.js";
import { writeAccessors } from "./write-accessors.js";

const SHOWN_MS = 5000;

/** Unlike the command, this reports in the status bar: it runs on every save. */
export function generateOnSave(): vscode.Disposable {
  let previous = Promise.resolve();
  return vscode.workspace.onDidSaveTextDocument((document) => {
    if (!isSpecDocument(document) || !vscode.workspace.isTrusted) return;
    if (!vscode.workspace.getConfiguration("fleetState.spec", document).get("generateOnSave")) return;
    const loaded = specInDocument(document);
    if (loaded.spec.generate.length === 0) return;
    if (hasErrors(loaded.findings)) {
      vscode.window.setStatusBarMessage("$(warning) Accessors not generated: the spec has errors", SHOWN_MS);
      return;
    }
    // One after another, so that an older save never overwrites a newer one's accessors.
    previous = previous
      .then(() => writeAccessors(loaded))
      .then(
        () => void vscode.window.setStatusBarMessage("$(check) Accessors generated", SHOWN_MS),
        (error) => void showError(messageOf(error)),
      );
  });
}
