import * as vscode from "vscode";
import { isObject } from "../../runtime/typescript/json-value.js";
import { Refusal } from "../../base/refusal.js";
import { visibleText } from "../../base/visible-text.js";
import { LogPage, type LogServices } from "./log-page.js";
import { type LogSource, sourceOfPaths } from "./log-source.js";

/** Text stays the default for plain logs. A compressed one has no other editor, and needs its own type to be the default. */
const PLAIN = "fleetState.log";
const COMPRESSED = "fleetState.compressedLog";
const MERGED = "fleetState.mergedLogs";

export const KEEP_WHEN_HIDDEN = { retainContextWhenHidden: true };

/** The log view in editor tabs. They are not text editors, since VS Code hands no document above 50 MB to one. */
export function registerLogEditors(services: LogServices): vscode.Disposable[] {
  const restore = async (chosen: string[], panel: vscode.WebviewPanel): Promise<void> => {
    await services.fleets.ready;
    fill(services, panel, sourceOfPaths(chosen, services.fleets));
  };
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => {
      // Another scheme, such as git's, has the path of the file on disk and not its contents.
      if (uri.scheme !== "file") throw new Refusal("Only a log on disk can be shown. Save a copy, and open that.");
      return { uri, dispose: () => undefined };
    },
    resolveCustomEditor: ({ uri }, panel) => restore([uri.fsPath], panel),
  };
  const options = { webviewOptions: KEEP_WHEN_HIDDEN, supportsMultipleEditorsPerDocument: true };
  return [
    vscode.window.registerCustomEditorProvider(PLAIN, provider, options),
    vscode.window.registerCustomEditorProvider(COMPRESSED, provider, options),
    vscode.window.registerWebviewPanelSerializer(MERGED, {
      deserializeWebviewPanel: async (panel, state) =>
        isObject(state) && Array.isArray(state.chosen)
          ? restore(state.chosen.map(String), panel)
          : void panel.dispose(),
    }),
  ];
}

export async function openInEditor(services: LogServices, source: LogSource): Promise<void> {
  const [path = ""] = source.chosen;
  if (source.merged) {
    const panel = vscode.window.createWebviewPanel(
      MERGED,
      visibleText(source.label),
      vscode.ViewColumn.Active,
      KEEP_WHEN_HIDDEN,
    );
    return fill(services, panel, source);
  }
  await vscode.commands.executeCommand(
    "vscode.openWith",
    vscode.Uri.file(path),
    /\.gz$/i.test(path) ? COMPRESSED : PLAIN,
  );
}

function fill(services: LogServices, panel: vscode.WebviewPanel, source: LogSource): void {
  // This throws if the tab was closed meanwhile, and so before there is a worker to leave behind.
  const { webview } = panel;
  const page = new LogPage(services, webview, source, "editor");
  panel.onDidDispose(() => page.dispose());
}
