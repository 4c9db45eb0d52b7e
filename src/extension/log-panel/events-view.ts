import { existsSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Fleet } from "../../fleet/fleet.js";
import type { Destination, LogHost, LogView } from "../../webview/log/protocol.js";
import { openWebviewPage } from "../webview-page.js";
import { LogPage, type LogServices } from "./log-page.js";
import { type LogSource, sourceOfFleet, sourceOfPaths } from "./log-source.js";

export const EVENTS_VIEW = "fleetState.events";

/** The view in the bottom panel. It shows the log that was chosen last, or else that of the busiest fleet. */
export class EventsView implements vscode.WebviewViewProvider, vscode.Disposable {
  private view?: vscode.WebviewView;
  private page?: LogPage | vscode.Disposable;
  private destination?: Destination;
  private readonly listener: vscode.Disposable;

  constructor(private readonly services: LogServices) {
    this.listener = services.fleets.onDidChange(() => this.refresh());
  }

  async resolveWebviewView(view: vscode.WebviewView): Promise<void> {
    await this.services.fleets.ready;
    this.view = view;
    view.onDidDispose(() => {
      this.page?.dispose();
      this.view = this.page = undefined;
    });
    this.refresh();
  }

  async show(source?: LogSource, destination?: Destination): Promise<void> {
    if (source) this.services.remembered.lastShown = source.chosen;
    this.destination = destination;
    this.refresh();
    await vscode.commands.executeCommand(`${EVENTS_VIEW}.focus`);
  }

  dispose(): void {
    this.listener.dispose();
    this.page?.dispose();
  }

  /** Leaves the view alone unless it has to show another log, or to read this one in another way. */
  private refresh(): void {
    if (!this.view) return;
    const shown = this.page instanceof LogPage ? this.page.source : undefined;
    const source = this.sourceToShow(shown);
    if (!this.page || !isDeepStrictEqual(source, shown)) {
      this.page?.dispose();
      const { webview } = this.view;
      this.page = source ? new LogPage(this.services, webview, source, "panel") : this.emptyPage(webview);
    }
    if (this.destination && this.page instanceof LogPage) this.page.goTo(this.destination);
    this.destination = undefined;
  }

  private sourceToShow(shown: LogSource | undefined): LogSource | undefined {
    const { fleets, remembered } = this.services;
    const chosen = remembered.lastShown ?? shown?.chosen;
    try {
      if (chosen) return sourceOfPaths(chosen, fleets);
    } catch {
      // A log that is deleted while it shows may come back, but one from an earlier day is not worth an error.
      if (isDeepStrictEqual(chosen, shown?.chosen)) return shown;
    }
    const [busiest] = fleets.all.toSorted((a, b) => lastWritten(b) - lastWritten(a));
    return busiest && sourceOfFleet(busiest);
  }

  private emptyPage(webview: vscode.Webview): vscode.Disposable {
    const { context, remembered } = this.services;
    return openWebviewPage<LogView, Pick<LogHost, "open" | "chooseLog">>(context, webview, "log", {
      open: () => ({ place: "panel", query: "", pinned: [], preferences: remembered.preferences }),
      chooseLog: async () => vscode.commands.executeCommand("fleetState.chooseLog"),
    });
  }
}

function lastWritten({ logFile }: Fleet): number {
  return existsSync(logFile) ? statSync(logFile).mtimeMs : 0;
}
