import { basename } from "node:path";
import * as vscode from "vscode";
import { visibleText } from "../../base/visible-text.js";
import type { Subject } from "../../webview/kit/protocol.js";
import type { Host } from "../feature.js";

/** The open tabs of one view: one for each subject. They come back when the window is reloaded. */
export class PanelSet<Panel extends { panel: vscode.WebviewPanel }> implements vscode.Disposable {
  private readonly panels = new Map<string | undefined, Panel>();
  private readonly serializer: vscode.Disposable;

  constructor(
    private readonly host: Host,
    private readonly viewType: string,
    private readonly title: string,
    private readonly Kind: new (host: Host, panel: vscode.WebviewPanel, subject: Subject) => Panel,
  ) {
    this.serializer = vscode.window.registerWebviewPanelSerializer(viewType, {
      deserializeWebviewPanel: async (panel, state?: { subject?: Subject }) => {
        await host.fleets.ready;
        if (state?.subject && !this.panels.has(keyOf(state.subject))) this.adopt(panel, state.subject);
        else panel.dispose();
      },
    });
  }

  show(subject: Subject): Panel {
    const known = this.panels.get(keyOf(subject));
    known?.panel.reveal();
    const options = { retainContextWhenHidden: true };
    return (
      known ??
      this.adopt(
        vscode.window.createWebviewPanel(this.viewType, this.title, vscode.ViewColumn.Active, options),
        subject,
      )
    );
  }

  dispose(): void {
    this.serializer.dispose();
  }

  private adopt(panel: vscode.WebviewPanel, subject: Subject): Panel {
    const { file, fleetId } = subject;
    const name = file === undefined ? this.host.fleets.all.find(({ id }) => id === fleetId)?.name : basename(file);
    if (name !== undefined) panel.title = `${this.title}: ${visibleText(name)}`;
    const adopted = new this.Kind(this.host, panel, subject);
    this.panels.set(keyOf(subject), adopted);
    panel.onDidDispose(() => this.panels.delete(keyOf(subject)));
    return adopted;
  }
}

function keyOf({ file, fleetId }: Subject): string | undefined {
  return file ?? fleetId;
}
