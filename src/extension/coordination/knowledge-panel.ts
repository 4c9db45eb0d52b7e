import * as vscode from "vscode";
import type { Selection, Tab } from "../../fleet/views/knowledge/knowledge-types.js";
import { clipped } from "../../fleet/views/stretch.js";
import type { Subject } from "../../webview/kit/protocol.js";
import type { KnowledgeFrame, KnowledgeHost } from "../../webview/knowledge/protocol.js";
import { askText } from "../ask.js";
import type { Host } from "../feature.js";
import { inertText, showWarning } from "../notify.js";
import { LivePanel } from "./live-panel.js";
import type { ViewWorker } from "./view-worker.js";

export class KnowledgePanel extends LivePanel<KnowledgeHost> {
  private destination: KnowledgeFrame["destination"] = null;

  constructor(host: Host, panel: vscode.WebviewPanel, subject: Subject) {
    super(host, panel, subject);
    this.load("knowledge", {
      table: async (question) => ({
        ...(await this.ask((worker) => worker.table(question))),
        isTrusted: vscode.workspace.isTrusted,
        destination: this.destination,
      }),
      graph: (question) => this.ask((worker) => worker.graph(question)),
      detail: (selection) => this.ask((worker) => worker.slot(selection)),
      settle: (conflict, selection, json) => void this.settle(conflict, selection, json),
      retract: (fact, statement) =>
        void this.write("retract a fact", askWhy(`Retract: ${statement}`), (worker, outline, reason) =>
          worker.retract(outline, fact, reason || undefined),
        ),
    });
  }

  goTo(tab: Tab, selected: Selection | undefined): void {
    this.destination = { serial: (this.destination?.serial ?? 0) + 1, tab, selected };
    this.redraw();
  }

  protected override async open(worker: ViewWorker): Promise<void> {
    return worker.openKnowledge(this.outline());
  }

  private settle(conflict: string, { subject, predicate }: Selection, json: string): Promise<void> {
    const confirm = askWhy(`Accept ${json} as ${predicate} of ${subject}`);
    return this.write("settle a conflict", confirm, async (worker, outline, reason) => {
      if (await worker.settle(outline, conflict, json, reason || undefined)) return;
      void showWarning(`Another value for ${predicate} of ${subject} has come meanwhile, so it is still in conflict.`);
    });
  }
}

function askWhy(title: string): () => Thenable<string | undefined> {
  return () =>
    askText({ title: inertText(clipped(title)), prompt: "Why? This goes in the audit trail, and may be left empty." });
}
