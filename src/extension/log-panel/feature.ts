import { resolve } from "node:path";
import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import { isLogName } from "../../log/find-logs.js";
import { command, type Feature } from "../feature.js";
import { askForLog, browseForLogs } from "./choose-log.js";
import { EVENTS_VIEW, EventsView } from "./events-view.js";
import { KEEP_WHEN_HIDDEN, openInEditor, registerLogEditors } from "./log-editors.js";
import type { LogServices } from "./log-page.js";
import { fleetLogging, isFolder, sourceOfFleet, sourceOfPaths } from "./log-source.js";
import { ReadOnlyFiles } from "./read-only-files.js";
import { Remembered } from "./remembered.js";

/** The argument of `fleetState.showEvents`, if it is not a file. */
interface EventsRequest {
  fleetId?: string;
  query?: string;
  /** A log, absolute or relative to the fleet's root. With a `line` and no file, it is the fleet's own. */
  file?: string;
  /** Counts from 1. */
  line?: number;
}

export const logPanel: Feature = ({ context, fleets }) => {
  const services: LogServices = { context, fleets, remembered: new Remembered(context), files: new ReadOnlyFiles() };
  const view = new EventsView(services);

  async function showEvents(argument?: vscode.Uri | EventsRequest): Promise<void> {
    await fleets.ready;
    if (argument instanceof vscode.Uri) {
      const path = argument.fsPath;
      const fleet = fleets.owning(path);
      const meansFleet = fleet && (isFolder(path) ? path === fleet.root : !isLogName(path));
      return view.show(meansFleet ? sourceOfFleet(fleet) : sourceOfPaths([path], fleets));
    }
    const { fleetId, query, file, line } = argument ?? {};
    const named = fleetId === undefined ? undefined : fleets.owning(fleetId);
    if (fleetId !== undefined && !named) throw new Refusal(`There is no fleet at ${fleetId} in this window.`);
    const log =
      file === undefined ? (line === undefined ? undefined : named?.logFile) : resolve(named?.root ?? "", file);
    if (log === undefined) return view.show(named && sourceOfFleet(named), { query });

    // Rows are found by line only in the order of their file, which a merge does not keep.
    const fleet = fleetLogging(log, named ? [named, ...fleets.all] : fleets.all);
    const source = sourceOfPaths([fleet?.logFile ?? log], fleets);
    await view.show(source, { query, place: line === undefined ? undefined : { file: log, line } });
  }

  async function chooseLog(): Promise<void> {
    const chosen = await askForLog(fleets);
    if (chosen) await view.show(sourceOfPaths(chosen, fleets));
  }

  /** The explorer gives the row that was clicked and then all that are selected. */
  async function openLog(clicked?: vscode.Uri, selected?: unknown): Promise<void> {
    const uris = Array.isArray(selected) && selected.length > 0 ? (selected as vscode.Uri[]) : clicked && [clicked];
    const chosen = uris?.map(({ fsPath }) => fsPath) ?? activeLog() ?? (await browseForLogs());
    await fleets.ready;
    if (chosen) await openInEditor(services, sourceOfPaths(chosen, fleets));
  }

  return [
    view,
    services.files,
    vscode.window.registerWebviewViewProvider(EVENTS_VIEW, view, { webviewOptions: KEEP_WHEN_HIDDEN }),
    ...registerLogEditors(services),
    command("fleetState.showEvents", showEvents),
    command("fleetState.chooseLog", chooseLog),
    command("fleetState.openLog", openLog),
    command("fleetState.openLogsInFolder", openLog),
  ];
};

/** It goes by the tab, since a huge file has no document. */
function activeLog(): string[] | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const uri = input instanceof vscode.TabInputText ? input.uri : undefined;
  return uri?.scheme === "file" && isLogName(uri.fsPath) ? [uri.fsPath] : undefined;
}
