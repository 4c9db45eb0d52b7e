import { getLocation } from "jsonc-parser";
import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import type { Fleet } from "../../fleet/fleet.js";
import type { Row } from "../../fleet/rows/row.js";
import { pathInRoot } from "../../fleet/state/outline.js";
import type { Question } from "../../history/why/why-graph.js";
import { piecesOf } from "../../spec/pieces.js";
import { findingsOf } from "../checks/live-findings.js";
import { askChoice, askText } from "../ask.js";
import type { Host } from "../feature.js";
import { inertText } from "../notify.js";

const MAX_SCANNED_CHARACTERS = 1_000_000;

/** What `fleetState.why` takes: a file, a row of the tree, or a question with its fleet. */
export type WhyArgument = vscode.Uri | ({ fleetId: string; row?: Row } & Partial<Question>) | undefined;

export interface Asked {
  fleet: Fleet;
  question: Question;
}

/** With no argument it is about the file in the active editor, if agents wrote that, and else the person picks. */
export async function questionOf(host: Host, argument: WhyArgument): Promise<Asked | undefined> {
  const { fleets } = host;
  await fleets.ready;
  if (argument instanceof vscode.Uri) {
    const asked = aboutFile(host, argument);
    if (!asked) throw new Refusal(`${argument.fsPath} is in no fleet's folder, so no log tells who wrote it.`);
    return asked;
  }
  const active = argument ? undefined : vscode.window.activeTextEditor?.document.uri;
  const inEditor = active && aboutFile(host, active);
  if (inEditor && writtenIn(host, inEditor.fleet).includes(inEditor.question.target)) return inEditor;

  if (fleets.all.length === 0) throw new Refusal("There is no fleet in this window. Open a folder with an event log.");
  const fleet = await fleets.pick(argument);
  if (!fleet) return undefined;
  const { row, key, name, run, rev } = argument ?? {};
  const address = row?.address;
  if (address?.kind === "value") return { fleet, question: { target: address.path, key: keyOf(address.keys) } };
  const target = address?.kind === "file" ? address.path : (argument?.target ?? (await pickTarget(host, fleet)));
  return target === undefined ? undefined : { fleet, question: { target, key, name, run, rev } };
}

function aboutFile({ fleets }: Host, uri: vscode.Uri): Asked | undefined {
  const fleet = fleets.owning(uri.fsPath);
  return fleet && { fleet, question: { target: pathInRoot(fleet.root, uri.fsPath), key: keyAtCursor(uri) } };
}

/** In a file that several pieces share, the cursor says which is meant. */
function keyAtCursor(uri: vscode.Uri): string | undefined {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.fsPath !== uri.fsPath || !uri.path.endsWith(".json")) return undefined;
  const offset = editor.document.offsetAt(editor.selection.active);
  return offset > MAX_SCANNED_CHARACTERS ? undefined : keyOf(getLocation(editor.document.getText(), offset).path);
}

function keyOf([first]: (string | number)[]): string | undefined {
  return typeof first === "string" && first !== "" ? first : undefined;
}

function writtenIn(host: Host, { id }: Fleet): string[] {
  return findingsOf(host).byFleet.get(id)?.report?.written ?? [];
}

async function pickTarget(host: Host, fleet: Fleet): Promise<string | undefined> {
  const pieces = Object.entries(fleet.loaded ? piecesOf(fleet.loaded.spec) : {});
  const items = [
    ...pieces.map(([name, { file }]) => ({ label: inertText(name), description: inertText(file), target: name })),
    ...writtenIn(host, fleet)
      .filter((path) => !pieces.some(([, { file }]) => file === path))
      .map((path) => ({ label: inertText(path), target: path })),
  ];
  if (items.length === 0) return askText({ prompt: "Which file? Give its path as the log names it." });
  return (await askChoice(items, { placeHolder: "Why is which value as it is?", matchOnDescription: true }))?.target;
}
