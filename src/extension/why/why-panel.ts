import { existsSync } from "node:fs";
import { posix, resolve } from "node:path";
import * as vscode from "vscode";
import { isReallyInside } from "../../base/real-path.js";
import { messageOf } from "../../base/refusal.js";
import { visibleText } from "../../base/visible-text.js";
import { DiagnosisWorker } from "../../fleet/diagnosis/diagnosis-worker.js";
import { subjectOfFleet } from "../../fleet/diagnosis/subject.js";
import type { Question } from "../../history/why/why-graph.js";
import type { WhyHost, WhyState, WhyView } from "../../webview/why/protocol.js";
import { showWarning } from "../notify.js";
import { openWebviewPage, type WebviewPage } from "../webview-page.js";
import type { Asked } from "./question-of.js";

/** The editor tab that shows Why. Each question is traced by a worker of its own, so that the next one cancels it. */
export class WhyPanel implements vscode.Disposable {
  private readonly panel = vscode.window.createWebviewPanel("fleetState.why", "Why", vscode.ViewColumn.Active);
  private readonly page: WebviewPage<WhyView, WhyHost>;
  /** The questions that led here, the one that is shown last. */
  private trail: Asked[] = [];
  private state: WhyState = { target: "", canGoBack: false };
  private worker: DiagnosisWorker | undefined;

  constructor(context: vscode.ExtensionContext, onClosed: () => void) {
    this.page = openWebviewPage<WhyView, WhyHost>(context, this.panel.webview, "why", {
      state: () => this.state,
      ask: (question) => this.follow([...this.trail, { ...this.asked, question }]),
      back: () => this.follow(this.trail.slice(0, -1)),
      again: () => this.follow(this.trail),
      cancel: () => {
        this.stopWorker();
        this.publish({ problem: "It was cancelled." });
      },
      showEvent: (file, line) =>
        void vscode.commands.executeCommand("fleetState.showEvents", { fleetId: this.asked.fleet.id, file, line }),
      openFile: (file) => this.openFile(file),
    });
    this.panel.onDidDispose(() => {
      this.stopWorker();
      this.page.dispose();
      onClosed();
    });
  }

  show(asked: Asked): void {
    this.panel.reveal();
    this.follow([asked]);
  }

  dispose(): void {
    this.panel.dispose();
  }

  private get asked(): Asked {
    return this.trail.at(-1)!;
  }

  private follow(trail: Asked[]): void {
    if (trail.length === 0) return;
    this.trail = trail;
    const { fleet, question } = this.asked;
    this.panel.title = `Why: ${visibleText(posix.basename(question.target))}`;
    this.publish({});
    void this.trace(fleet, question);
  }

  private async trace(fleet: Asked["fleet"], question: Question): Promise<void> {
    this.stopWorker();
    const worker = (this.worker = new DiagnosisWorker());
    const outcome = await worker.remote.explain(subjectOfFleet(fleet), question).then(
      (graph) => ({ graph }),
      (error: unknown) => ({ problem: messageOf(error) }),
    );
    if (worker !== this.worker) return;
    this.stopWorker();
    this.publish(outcome);
  }

  private publish(outcome: Pick<WhyState, "graph" | "problem">): void {
    this.state = { target: this.asked.question.target, canGoBack: this.trail.length > 1, ...outcome };
    void this.page.view.show.asEvent(this.state);
  }

  private openFile(file: string): void {
    const { root } = this.asked.fleet;
    const path = resolve(root, file);
    if (!isReallyInside(root, path)) void showWarning(`${file} is outside the fleet's root, so it is not opened.`);
    else if (!existsSync(path)) void showWarning(`${file} does not exist now.`);
    else void vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), vscode.ViewColumn.Beside);
  }

  private stopWorker(): void {
    const { worker } = this;
    this.worker = undefined;
    worker?.dispose();
  }
}
