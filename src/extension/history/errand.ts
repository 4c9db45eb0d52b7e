import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import { type Subject, subjectOfFleet } from "../../fleet/diagnosis/subject.js";
import type { Fleet } from "../../fleet/fleet.js";
import type { Point } from "../../fleet/past/point.js";
import type { Selector } from "../../fleet/past/target.js";
import type { Row } from "../../fleet/rows/row.js";
import { pathInRoot } from "../../fleet/state/outline.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import type { PastDocuments } from "./past-documents.js";
import type { PastWorker } from "./past-worker.js";

/** What the commands take: a file, a row of the tree, or a fleet with what else is already chosen. */
export type HistoryArgument =
  vscode.Uri | { fleetId?: string; row?: Row; selector?: Selector; point?: Point } | undefined;

export interface HistoryServices {
  fleets: WorkspaceFleets;
  worker: PastWorker;
  documents: PastDocuments;
}

/** One command's dealings with one fleet. */
export interface Errand extends HistoryServices {
  fleet: Fleet;
  subject: Subject;
  selector?: Selector;
  point?: Point;
}

/** If the argument names no fleet, those that `fits` are offered. With none, the command itself says what is lacking. */
export async function errandOf(
  services: HistoryServices,
  argument: HistoryArgument,
  fits?: (fleet: Fleet) => boolean,
): Promise<Errand | undefined> {
  const { fleets } = services;
  await fleets.ready;
  if (fleets.all.length === 0) throw new Refusal("There is no fleet in this window. Open a folder with an event log.");
  const fleet = await fleets.pick(argument, argument === undefined && fits && fleets.all.some(fits) ? fits : undefined);
  if (!fleet) return undefined;
  const errand = { ...services, fleet, subject: subjectOfFleet(fleet) };
  if (argument instanceof vscode.Uri)
    return { ...errand, selector: { target: pathInRoot(fleet.root, argument.fsPath) } };
  return { ...errand, selector: argument?.selector ?? selectorOfRow(argument?.row), point: argument?.point };
}

function selectorOfRow(row: Row | undefined): Selector | undefined {
  const address = row?.address;
  if (address?.kind === "file") return { target: address.path };
  return address?.kind === "value" ? { target: address.path, key: String(address.keys[0]) } : undefined;
}
