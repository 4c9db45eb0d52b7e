import { stat } from "node:fs/promises";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { RowDetail } from "../../log/log-types.js";
import { excerptOf } from "./excerpt.js";
import type { ReadOnlyFiles } from "./read-only-files.js";

/** VS Code hands no larger document to an extension. */
const MAX_DOCUMENT_BYTES = 50e6;

/** Opens the file at the row's line, or the lines round it if the file is too large or is compressed. */
export async function openLine(row: RowDetail, files: ReadOnlyFiles): Promise<void> {
  const { file, line } = row;
  const document = line === null ? undefined : await documentOf(file);
  if (document && line !== null) return void (await showAt(document, line - 1));

  const { text, lines, linesBefore } = await excerptOf(row, Buffer.byteLength(row.text));
  const span = line === null ? "last lines" : `lines ${line - linesBefore}-${line - linesBefore + lines - 1}`;
  const uri = files.add(`${basename(file).split(".")[0]} (${span}).jsonl`, Buffer.from(text));
  const editor = await showAt(await vscode.workspace.openTextDocument(uri), linesBefore);
  // The gutter would count from the start of the excerpt, and so contradict the panel.
  if (line !== linesBefore + 1) editor.options = { lineNumbers: vscode.TextEditorLineNumbersStyle.Off };
}

async function documentOf(file: string): Promise<vscode.TextDocument | undefined> {
  try {
    const fits = !/\.gz$/i.test(file) && (await stat(file)).size < MAX_DOCUMENT_BYTES;
    return fits ? await vscode.workspace.openTextDocument(vscode.Uri.file(file)) : undefined;
  } catch {
    // VS Code takes a log with zero bytes in it for a binary file.
    return undefined;
  }
}

async function showAt(document: vscode.TextDocument, line: number): Promise<vscode.TextEditor> {
  const editor = await vscode.window.showTextDocument(document, { selection: new vscode.Range(line, 0, line, 0) });
  // Selected from its end to its start, the line stands out and a long one still shows its beginning.
  editor.selection = new vscode.Selection(line + 1, 0, line, 0);
  return editor;
}
