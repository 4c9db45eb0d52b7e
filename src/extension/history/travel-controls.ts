import * as vscode from "vscode";
import { messageOf } from "../../base/refusal.js";
import type { TravelHost, TravelState, TravelView } from "../../webview/time-travel/protocol.js";
import { showError } from "../notify.js";
import { openWebviewPage, type WebviewPage } from "../webview-page.js";
import { clockOf, type Journey } from "./journey.js";

export const TRAVEL_VIEW = "fleetState.timeTravel";

/** While the tree shows the past: the slider above it, and a status-bar item that leads back. */
export function travelControls(context: vscode.ExtensionContext, journey: Journey): vscode.Disposable[] {
  const status = vscode.window.createStatusBarItem("fleetState.past", vscode.StatusBarAlignment.Left);
  status.name = "Fleet State: Time Travel";
  status.command = "fleetState.backToNow";
  status.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
  let page: WebviewPage<TravelView, TravelHost> | undefined;

  function state(): TravelState | null {
    if (!journey.at) return null;
    const { fleet, stop } = journey.at;
    return { ...stop, mayChange: vscode.workspace.isTrusted && fleet.loaded !== undefined };
  }

  function showChange(): void {
    const { at } = journey;
    void vscode.commands.executeCommand("setContext", "fleetState.inThePast", at !== undefined);
    void page?.view.show.asEvent(state());
    if (!at) return status.hide();
    status.text = `$(history) Past: ${clockOf(at.stop)}`;
    status.tooltip = `The tree shows the state as it was at ${at.stop.when}. Click to go back to now.`;
    status.show();
  }

  function fromHere(command: string): void {
    if (journey.at)
      void vscode.commands.executeCommand(command, { fleetId: journey.at.fleet.id, point: journey.at.stop.point });
  }

  const host: TravelHost = {
    state,
    goTo: async (step) => {
      if (!journey.at) return;
      await journey
        .goTo(journey.at.fleet, { kind: "step", step })
        .catch((error: unknown) => void showError(messageOf(error)));
    },
    backToNow: () => {
      journey.end();
      // The view is about to go, and would take the focus with it.
      void vscode.commands.executeCommand("fleetState.showState");
    },
    rollBack: () => fromHere("fleetState.rollBackAll"),
    fork: () => fromHere("fleetState.fork"),
  };

  function resolveWebviewView(view: vscode.WebviewView): void {
    const opened = openWebviewPage<TravelView, TravelHost>(context, view.webview, "time-travel", host);
    page = opened;
    view.onDidDispose(() => {
      opened.dispose();
      if (page === opened) page = undefined;
    });
  }

  return [
    status,
    journey.onDidChange(showChange),
    vscode.window.registerWebviewViewProvider(TRAVEL_VIEW, { resolveWebviewView }),
  ];
}
