import * as vscode from "vscode";
import { messageOf } from "../../base/refusal.js";
import { nameAt, type NameInText } from "../../spec/edits/name-at.js";
import { renameEdits } from "../../spec/edits/rename.js";
import { inertText } from "../notify.js";
import { specInDocument, workspaceEditOf } from "./spec-documents.js";

export const renameProvider: vscode.RenameProvider = {
  prepareRename(document, position) {
    const { path, offset, length } = requireName(document, position);
    const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
    return { range, placeholder: String(path.at(-1)) };
  },

  provideRenameEdits(document, position, name) {
    try {
      const { path } = requireName(document, position);
      return workspaceEditOf(document, renameEdits(specInDocument(document).written, path, name));
    } catch (error) {
      // VS Code shows this as a notification.
      throw new Error(inertText(messageOf(error)));
    }
  },
};

function requireName(document: vscode.TextDocument, position: vscode.Position): NameInText {
  const { text, written } = specInDocument(document);
  const name = nameAt(text, written, document.offsetAt(position));
  if (name) return name;
  throw new Error(
    "Put the cursor on the name of an agent, a piece, an event type, a memory collection or a definition.",
  );
}
