import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import { type LoadedSpec, loadSpec } from "../../spec/spec-file.js";

/** Saves the spec if it has unsaved edits, and reads it: accessors must match the file that agents will find. */
export async function savedSpec(file: string): Promise<LoadedSpec> {
  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === "file" && uri.fsPath === file);
  if (document?.isDirty && !(await document.save()) && document.isDirty) {
    throw new Refusal(`${file} could not be saved, so nothing was generated.`);
  }
  return loadSpec(file);
}
