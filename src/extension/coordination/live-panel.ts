import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { messageOf, Refusal } from "../../base/refusal.js";
import { type FleetOutline, outlineOf } from "../../fleet/state/outline.js";
import { requireValid } from "../../spec/spec-file.js";
import type { LiveHost, LiveView, Subject } from "../../webview/kit/protocol.js";
import { type Host, requireTrust } from "../feature.js";
import { showError } from "../notify.js";
import { openWebviewPage, type WebviewPage } from "../webview-page.js";
import { inWorker, startViewWorker, type ViewWorker } from "./view-worker.js";

/** An editor tab whose page pulls what it shows from a worker, which lives as long as the tab. */
export abstract class LivePanel<Calls extends LiveHost> {
  private readonly worker = startViewWorker(() => this.redraw());
  private page?: WebviewPage<LiveView, Calls>;
  private opening?: Promise<void>;
  private openedFor?: FleetOutline;

  constructor(
    protected readonly host: Host,
    readonly panel: vscode.WebviewPanel,
    readonly subject: Subject,
  ) {
    const owned = vscode.Disposable.from(
      panel.onDidChangeViewState(() => this.redraw()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.redraw()),
      host.fleets.onDidChange(() => {
        const fleet = host.fleets.all.find(({ id }) => id === subject.fleetId);
        if (!isDeepStrictEqual(fleet && outlineOf(fleet), this.openedFor)) this.reopen();
      }),
    );
    panel.onDidDispose(() => {
      owned.dispose();
      this.page?.dispose();
      this.page = undefined;
      this.worker.$close();
    });
  }

  /** Has the worker follow the subject. */
  protected abstract open(worker: ViewWorker): Promise<void>;

  protected load(name: string, calls: Omit<Calls, keyof LiveHost>): void {
    const { fleetId, file } = this.subject;
    const common: LiveHost = {
      subject: () => this.subject,
      openSpec: () => void vscode.commands.executeCommand("fleetState.openSpec", { fleetId }),
      showEvents: (place) => void vscode.commands.executeCommand("fleetState.showEvents", { fleetId, file, ...place }),
    };
    this.page = openWebviewPage(this.host.context, this.panel.webview, name, { ...common, ...calls } as Calls);
  }

  protected async ask<Answer>(question: (worker: ViewWorker) => Promise<Answer>): Promise<Answer> {
    if (this.worker.$closed) throw new Refusal("This view has stopped updating. Close it, and open it again.");
    await (this.opening ??= this.open(this.worker));
    return question(this.worker);
  }

  protected reopen(): void {
    this.opening = undefined;
    this.redraw();
  }

  /** A hidden page pulls nothing. */
  protected redraw(): void {
    if (this.page && this.panel.visible) void this.page.view.changed.asEvent();
  }

  protected outline(): FleetOutline {
    const fleet = this.host.fleets.all.find(({ id }) => id === this.subject.fleetId);
    this.openedFor = fleet && outlineOf(fleet);
    if (!this.openedFor) throw new Refusal(`There is no longer a fleet at ${this.subject.fleetId}.`);
    return this.openedFor;
  }

  /** Changes the fleet as a person, once `confirm` has given something. A failure is shown as a message. */
  protected async write<Answer>(
    action: string,
    confirm: () => Thenable<Answer | undefined>,
    work: (worker: ViewWorker, outline: FleetOutline, answer: Answer) => Promise<void>,
  ): Promise<void> {
    try {
      requireTrust(action);
      const { loaded } = this.host.fleets.all.find(({ id }) => id === this.subject.fleetId) ?? {};
      if (loaded) requireValid(loaded);
      const answer = await confirm();
      // A dialog hands the focus back to the frame around the page, where no key reaches it.
      if (this.page && this.panel.active) this.panel.reveal();
      if (answer !== undefined) await inWorker((worker) => work(worker, this.outline(), answer));
    } catch (error) {
      void showError(messageOf(error));
    }
  }
}
