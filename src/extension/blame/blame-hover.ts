import { getLocation } from "jsonc-parser";
import * as vscode from "vscode";
import { visibleText } from "../../base/visible-text.js";
import { subjectOfFleet } from "../../fleet/diagnosis/subject.js";
import type { Fleet } from "../../fleet/fleet.js";
import { blameText } from "../../fleet/past/blame.js";
import { NOW } from "../../fleet/past/point.js";
import { timeText } from "../../fleet/rows/wording.js";
import { outlineOf, pathInRoot } from "../../fleet/state/outline.js";
import { Scope } from "../../fleet/state/scope.js";
import type { ValuePath } from "../../fleet/state/snapshot.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { PAST_SCHEME, type PastAddress, pastAddressOf } from "../history/past-documents.js";
import type { PastWorker } from "../history/past-worker.js";

/** Finding a field means scanning the text up to it, in the extension host. */
const MAX_SCANNED_CHARACTERS = 2_000_000;
const LINKED_COMMANDS = ["fleetState.showRevisions", "fleetState.showPast"];

export function blameHover(fleets: WorkspaceFleets, worker: PastWorker): vscode.HoverProvider {
  return {
    async provideHover(document, position) {
      const { uri } = document;
      const address = uri.scheme === PAST_SCHEME ? pastAddressOf(uri) : storedAddress(fleets.owning(uri.fsPath), uri);
      const fleet = address && fleets.owning(address.fleetId);
      // What is being typed has no author in the log, and moves the lines of what has.
      if (!fleet || document.isDirty || document.offsetAt(position) > MAX_SCANNED_CHARACTERS) return undefined;
      if (!vscode.workspace.getConfiguration("fleetState.blame").get("hover")) return undefined;

      const { selector, point, fleetId } = address;
      const keys = keysAt(document, position);
      const question = { selector, point, keys, line: position.line + 1 };
      const answer = await worker.calls.blame(subjectOfFleet(fleet), question).catch(() => undefined);
      if (!answer) return undefined;

      const { last, caveat = "" } = answer;
      const id = "unknown" in last ? undefined : last.eventId;
      const links = [
        link("Revisions", "fleetState.showRevisions", { fleetId, selector: { ...selector, key: keys[0] } }),
        ...(id === undefined
          ? []
          : [link("State as of then", "fleetState.showPast", { fleetId, point: { kind: "event", id } })]),
      ];
      // Only our own links are trusted, so users' text stands in a part of its own.
      const text = new vscode.MarkdownString().appendText(visibleText(`${blameText(last, timeText)} ${caveat}`.trim()));
      const actions = new vscode.MarkdownString(links.join(" · "));
      actions.isTrusted = { enabledCommands: LINKED_COMMANDS };
      return new vscode.Hover([text, actions]);
    },
  };
}

/** A root is often a whole project, and hovering over its source must not read the log. */
function storedAddress(fleet: Fleet | undefined, { fsPath }: vscode.Uri): PastAddress | undefined {
  if (!fleet || fsPath === fleet.logFile) return undefined;
  const target = pathInRoot(fleet.root, fsPath);
  return new Scope(outlineOf(fleet)).file(target) && { fleetId: fleet.id, selector: { target }, point: NOW };
}

/** Between the members of an object, the object is meant. */
function keysAt(document: vscode.TextDocument, position: vscode.Position): ValuePath {
  const { path, isAtPropertyKey, previousNode } = getLocation(document.getText(), document.offsetAt(position));
  return isAtPropertyKey && !previousNode ? path.slice(0, -1) : path;
}

function link(label: string, command: string, argument: object): string {
  const query = encodeURIComponent(JSON.stringify([argument]))
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
  return `[${label}](command:${command}?${query})`;
}
