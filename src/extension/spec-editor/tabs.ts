import * as vscode from "vscode";

export const FORMS = "fleetState.specEditor";
export const TEXT = "default";
type Editor = typeof FORMS | typeof TEXT;

/** The file in a tab, and which of its two editors shows it. */
export function contentOf(tab: vscode.Tab | undefined): { uri: vscode.Uri; editor: Editor } | undefined {
  const input = tab?.input;
  if (input instanceof vscode.TabInputText) return { uri: input.uri, editor: TEXT };
  return input instanceof vscode.TabInputCustom && input.viewType === FORMS
    ? { uri: input.uri, editor: FORMS }
    : undefined;
}

/** Brings an editor's tab to the front, or opens one. The other's tab stays, since closing it would ask about unsaved changes. */
export async function show(editor: Editor, spec: vscode.Uri): Promise<void> {
  const tabs = tabsOf(editor, spec);
  const nearest = tabs.find(({ group }) => group.isActive) ?? tabs[0];
  await open(editor, spec, { viewColumn: nearest?.group.viewColumn });
}

export async function showSideBySide(spec: vscode.Uri): Promise<void> {
  const active = contentOf(vscode.window.tabGroups.activeTabGroup.activeTab);
  const shown = active?.uri.toString() === spec.toString() ? active.editor : undefined;
  if (!shown) await show(FORMS, spec);
  await showBeside(shown === TEXT ? FORMS : TEXT, spec);
}

/** Opens an editor in another group than the active one: where it is already open, if it is. */
export async function showBeside(editor: Editor, spec: vscode.Uri, selection?: vscode.Range): Promise<void> {
  const existing = tabsOf(editor, spec).find(({ group }) => !group.isActive);
  await open(editor, spec, { viewColumn: existing?.group.viewColumn ?? vscode.ViewColumn.Beside, selection });
}

async function open(editor: Editor, spec: vscode.Uri, options: vscode.TextDocumentShowOptions): Promise<void> {
  await vscode.commands.executeCommand("vscode.openWith", spec, editor, { preview: false, ...options });
}

function tabsOf(editor: Editor, spec: vscode.Uri): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter((tab) => contentOf(tab)?.editor === editor && contentOf(tab)?.uri.toString() === spec.toString());
}
