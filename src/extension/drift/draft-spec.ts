import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { countOf } from "../../base/quantities.js";
import { codeOf, Refusal } from "../../base/refusal.js";
import { inWorker } from "../../fleet/drift/in-worker.js";
import { SPEC_FILE_NAME } from "../../spec/spec-file.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { showInformation } from "../notify.js";
import { withCancellableProgress } from "../progress.js";

/** Drafts a spec and shows its text, since the guesses are comments. It is saved only where no spec is in its way. */
export async function draftSpec(argument: unknown, fleets: WorkspaceFleets): Promise<void> {
  const folder = await folderOf(argument, fleets);
  if (folder === undefined) return;
  const title = `Drafting a spec from ${basename(folder)}`;
  const draft = await withCancellableProgress(title, (signal) => inWorker("draft", folder, signal));
  if (!draft) return;

  const file = join(folder, SPEC_FILE_NAME);
  const obstacle = !vscode.workspace.isTrusted
    ? "in Restricted Mode, Fleet State only reads"
    : fleets.all.some(({ root, loaded }) => loaded && root === folder)
      ? "this folder has a spec already"
      : await save(file, draft.text);
  const document = await (obstacle
    ? vscode.workspace.openTextDocument({ language: "jsonc", content: draft.text })
    : vscode.workspace.openTextDocument(file));
  await vscode.window.showTextDocument(document, { preview: false });

  const { state = {}, agents = {} } = draft.spec;
  const sentences = [
    `Drafted ${countOf(Object.keys(state).length, "piece")} and ${countOf(Object.keys(agents).length, "agent")}.`,
    "Check the guesses in its comments.",
    ...draft.notes.slice(0, 1),
    ...(obstacle ? [`It is not saved: ${obstacle}.`] : []),
  ];
  void showInformation(sentences.join(" "));
}

async function folderOf(argument: unknown, fleets: WorkspaceFleets): Promise<string | undefined> {
  if (argument instanceof vscode.Uri && !fleets.all.some(({ id }) => id === argument.fsPath)) return argument.fsPath;
  await fleets.ready;
  const wantsNew = argument === undefined && fleets.all.some(({ loaded }) => !loaded);
  if (fleets.all.length > 0) return (await fleets.pick(argument, ({ loaded }) => !wantsNew || !loaded))?.root;

  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Refusal("Open the folder that holds your fleet's files and log first.");
  return (others.length > 0 ? await vscode.window.showWorkspaceFolderPick() : first)?.uri.fsPath;
}

/** Gives the reason if it could not. */
async function save(file: string, text: string): Promise<string | undefined> {
  try {
    await writeFile(file, text, { flag: "wx" });
    return undefined;
  } catch (error) {
    return codeOf(error) === "EEXIST" ? "this folder has a spec already" : `${file} cannot be written`;
  }
}
