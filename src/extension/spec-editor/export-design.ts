import { basename } from "node:path";
import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import { designPage } from "../../spec/design/design-page.js";
import { parseSpec } from "../../spec/parse.js";
import { requireTrust } from "../feature.js";

/** Saves the spec, unsaved changes included, as a Markdown page where the user says, and opens it. */
export async function exportDesign(uri: vscode.Uri): Promise<void> {
  requireTrust("export a design page");
  const name = basename(uri.fsPath);
  const { spec, findings } = parseSpec((await vscode.workspace.openTextDocument(uri)).getText(), name);
  const error = findings.find(({ severity }) => severity === "error");
  if (error) throw new Refusal(`Mend ${name} first, or the page would be wrong. Line ${error.line}: ${error.message}`);

  const target = await vscode.window.showSaveDialog({
    title: "Export Design Page",
    defaultUri: vscode.Uri.joinPath(uri, "..", name.replace(/spec\.json$/, "design.md")),
    filters: { Markdown: ["md"] },
  });
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(designPage(spec)));
  await vscode.commands.executeCommand("vscode.open", target);
}
