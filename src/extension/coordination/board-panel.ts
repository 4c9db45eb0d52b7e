import { basename } from "node:path";
import * as vscode from "vscode";
import type { TransitionFields } from "../../fleet/coordination/foreign-transition.js";
import type { TaskChange } from "../../fleet/views/views-protocol.js";
import type { BoardHost } from "../../webview/board/protocol.js";
import type { Subject } from "../../webview/kit/protocol.js";
import type { Host } from "../feature.js";
import { inertText } from "../notify.js";
import { askForFields } from "./choose-fields.js";
import { LivePanel } from "./live-panel.js";
import type { ViewWorker } from "./view-worker.js";

const RELEASE = "Release";

/** A fleet's task board, or with a `file` the board of that log's transitions. */
export class BoardPanel extends LivePanel<BoardHost> {
  private chosenRun?: string;
  /** What the page was last told. */
  private shown: { run: string | null; runs: string[] } = { run: null, runs: [] };

  constructor(host: Host, panel: vscode.WebviewPanel, subject: Subject) {
    super(host, panel, subject);
    const log = subject.file === undefined ? null : basename(subject.file);
    this.load("board", {
      page: async (question) => {
        const page = (this.shown = await this.ask((worker) => worker.boardPage(question)));
        return { ...page, log, isTrusted: vscode.workspace.isTrusted };
      },
      detail: (id) => this.ask((worker) => worker.task(id)),
      history: (id) => this.ask((worker) => worker.taskHistory(id)),
      chooseRun: (run) => {
        // A fleet's current run is listed first, and to choose it is to follow the fleet again.
        this.chosenRun = run === null || (log === null && run === this.shown.runs[0]) ? undefined : run;
        this.reopen();
      },
      chooseFields: () => void this.chooseFields(),
      act: (action, id, holder) => void this.change({ action, id, holder }),
    });
  }

  protected override async open(worker: ViewWorker): Promise<void> {
    const { file } = this.subject;
    if (file === undefined) return worker.openBoard({ outline: this.outline() }, this.chosenRun);
    const mapping = this.host.fleets.all.find(({ logFile }) => logFile === file)?.loaded?.spec.events.map;
    const fields = this.host.context.workspaceState.get<TransitionFields>(this.fieldsKey);
    return worker.openBoard({ log: { file, mapping, fields } }, this.chosenRun);
  }

  private get fieldsKey(): string {
    return `transitionFields ${this.subject.file}`;
  }

  private async chooseFields(): Promise<void> {
    const { file } = this.subject;
    const chosen = file && (await askForFields(this.ask((worker) => worker.fieldsOf(file))));
    if (!chosen) return;
    await this.host.context.workspaceState.update(this.fieldsKey, chosen.fields);
    this.reopen();
  }

  private change(change: TaskChange): Promise<void> {
    const { run } = this.shown;
    const detail =
      "It goes back to the board. Its assignee may still be at work, and what it hands in will be refused.";
    const confirm = (): Thenable<string | undefined> =>
      change.action === "release"
        ? vscode.window.showWarningMessage(
            inertText(`Release the task ${change.id}?`),
            { modal: true, detail },
            RELEASE,
          )
        : Promise.resolve("");
    return this.write(`${change.action} a task`, confirm, (worker, outline) => worker.changeTask(outline, run, change));
  }
}
