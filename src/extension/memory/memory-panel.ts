import * as vscode from "vscode";
import { cutText } from "../../base/cut-text.js";
import type { NewMemory } from "../../fleet/views/memory/memory-view-types.js";
import type { Subject } from "../../webview/kit/protocol.js";
import type { MemoryFrame, MemoryHost } from "../../webview/memory/protocol.js";
import { LivePanel } from "../coordination/live-panel.js";
import type { ViewWorker } from "../coordination/view-worker.js";
import type { Host } from "../feature.js";
import { inertText, showInformation } from "../notify.js";

const FORGET = "Forget";

export class MemoryPanel extends LivePanel<MemoryHost> {
  private destination: MemoryFrame["destination"] = null;
  private isStopped = false;

  constructor(host: Host, panel: vscode.WebviewPanel, subject: Subject) {
    super(host, panel, subject);
    this.load("memory", {
      page: async (question) => {
        const use = !vscode.workspace.isTrusted ? "untrusted" : this.isStopped ? "stopped" : "allowed";
        return {
          ...(await this.ask((worker) => worker.memoryPage(question, use))),
          use,
          destination: this.destination,
        };
      },
      detail: (collection, id) => this.ask((worker) => worker.memory(collection, id)),
      recalls: (collection, id) => this.ask((worker) => worker.recalls(collection, id)),
      stopModel: () => this.restartSearch(true),
      retryModel: () => this.restartSearch(false),
      manageTrust: () => void vscode.commands.executeCommand("workbench.trust.manage"),
      remember: (collection, memory) => this.remember(collection, memory),
      forget: (collection, id, text) => void this.forget(collection, id, text),
    });
  }

  goTo(collection: string): void {
    this.destination = { serial: (this.destination?.serial ?? 0) + 1, collection };
    this.redraw();
  }

  protected override async open(worker: ViewWorker): Promise<void> {
    return worker.openMemory(this.outline());
  }

  private async restartSearch(isStopped: boolean): Promise<void> {
    this.isStopped = isStopped;
    await this.ask((worker) => worker.closeSearch());
    this.redraw();
  }

  private async remember(collection: string, memory: NewMemory): Promise<string | null> {
    let id: string | null = null;
    await this.write(
      "add a memory",
      () => Promise.resolve(true),
      async (worker, outline) => void (id = await worker.remember(outline, collection, memory)),
    );
    return id;
  }

  private forget(collection: string, id: string, text: string): Promise<void> {
    const detail = "No agent will recall it again, and this cannot be undone. Its text stays in the collection's file.";
    const question = inertText(`Forget "${cutText(text, 100)}"?`);
    const confirm = (): Thenable<string | undefined> =>
      vscode.window.showWarningMessage(question, { modal: true, detail }, FORGET);
    return this.write("forget a memory", confirm, async (worker, outline) => {
      if (await worker.forget(outline, collection, id)) return;
      void showInformation("That memory was forgotten or superseded meanwhile.");
    });
  }
}
