import { existsSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { isReallyInside } from "../../base/real-path.js";
import type { Fleet } from "../../fleet/fleet.js";
import type { Destination, LogHost, LogView } from "../../webview/log/protocol.js";
import { openWebviewPage } from "../webview-page.js";
import { LogPage, type LogServices } from "./log-page.js";
import { type LogSource, sourceOfFleet, sourceOfPaths } from "./log-source.js";

export const EVENTS_VIEW = "fleetState.events";

/** The view in the bottom panel. It shows the log that was chosen last, or else that of the busiest fleet. */
export class EventsView implements vscode.WebviewViewProvider, vscode.Disposable {
  private view?: vscode.WebviewView;
  private page?: vscode.Disposable;
  private source?: LogSource;
  /** The paths that the view keeps to. */
  private asked?: string[];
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
    if (source) this.services.remembered.lastShown = this.asked = source.chosen;
    this.destination = destination;
    this.refresh();
    await focusView();
  }

  dispose(): void {
    this.listener.dispose();
    this.page?.dispose();
  }

  /** Leaves the view alone unless it has to show another log, or to read this one in another way. */
  private refresh(): void {
    if (!this.view) return;
    const source = this.sourceToShow();
    if (!this.page || !isDeepStrictEqual(source, this.source)) {
      this.page?.dispose();
      this.source = source;
      this.page = this.pageFor(this.view.webview, source);
    }
    if (this.destination && this.page instanceof LogPage) this.page.goTo(this.destination);
    this.destination = undefined;
  }

  private sourceToShow(): LogSource | undefined {
    const { fleets, remembered } = this.services;
    // A log that is deleted while it shows may come back, but one from an earlier day is not worth waiting for.
    const chosen = this.asked ?? (remembered.lastShown?.every(existsSync) ? remembered.lastShown : undefined);
    const [busiest] = chosen ? [] : fleets.all.toSorted((a, b) => lastWritten(b) - lastWritten(a));
    const source = chosen ? sourceOfPaths(chosen, fleets) : busiest && sourceOfFleet(busiest);
    // Once there are events to look at, another fleet does not take the view away.
    if (source?.chosen.some(existsSync)) this.asked = source.chosen;
    return source;
  }

  private pageFor(webview: vscode.Webview, source: LogSource | undefined): vscode.Disposable {
    const { context } = this.services;
    const escapes =
      source?.options.root !== undefined && !source.chosen.every((log) => isReallyInside(source.root, log));
    if (source && !escapes) return new LogPage(this.services, webview, source, "panel", () => void focusView());

    const problem =
      source &&
      `${source.description} is a link that leads outside the fleet's root. To read it all the same, choose Open as Event Log on it in the explorer.`;
    return openWebviewPage<LogView, Pick<LogHost, "open" | "chooseLog">>(context, webview, "log", {
      open: () => ({ problem }),
      chooseLog: async () => vscode.commands.executeCommand("fleetState.chooseLog"),
    });
  }
}

function focusView(): Thenable<unknown> {
  return vscode.commands.executeCommand(`${EVENTS_VIEW}.focus`);
}

function lastWritten({ logFile }: Fleet): number {
  return existsSync(logFile) ? statSync(logFile).mtimeMs : 0;
}
