import * as vscode from "vscode";
import { type SpecEdit, textEditsFor } from "../../spec/edits/spec-edit.js";
import { isSpecFile, type LoadedSpec, loadSpec } from "../../spec/spec-file.js";

export const SPEC_DOCUMENTS: vscode.DocumentSelector = {
  scheme: "file",
  pattern: "**/{state-spec.json,*.state-spec.json}",
};

const parsed = new WeakMap<vscode.TextDocument, { version: number; loaded: LoadedSpec }>();

export function isSpecDocument({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === "file" && isSpecFile(uri.fsPath);
}

/** The spec that a document holds now. It is parsed once for each version, however many features ask. */
export function specInDocument(document: vscode.TextDocument): LoadedSpec {
  const known = parsed.get(document);
  if (known?.version === document.version) return known.loaded;
  const loaded = loadSpec(document.uri.fsPath, document.getText());
  parsed.set(document, { version: document.version, loaded });
  return loaded;
}

/** A spec with the edits that are not saved yet. */
export function currentSpec(saved: LoadedSpec): LoadedSpec {
  const document = vscode.workspace.textDocuments.find(
    (each) => isSpecDocument(each) && each.uri.fsPath === saved.file,
  );
  return document && !document.isClosed ? specInDocument(document) : saved;
}

export function workspaceEditOf(document: vscode.TextDocument, edits: readonly SpecEdit[]): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  for (const { offset, length, content } of textEditsFor(document.getText(), edits)) {
    edit.replace(
      document.uri,
      new vscode.Range(document.positionAt(offset), document.positionAt(offset + length)),
      content,
    );
  }
  return edit;
}
