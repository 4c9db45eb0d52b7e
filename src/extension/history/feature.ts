import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import type { Fleet } from "../../fleet/fleet.js";
import type { RowRef } from "../../log/log-types.js";
import { command, type Feature, type Host } from "../feature.js";
import { fleetLogging } from "../log-panel/log-source.js";
import { treeOf } from "../state-tree/feature.js";
import { type Errand, errandOf, type HistoryArgument, type HistoryServices } from "./errand.js";
import { fork } from "./fork.js";
import { Journey } from "./journey.js";
import { PastDocuments } from "./past-documents.js";
import { PastWorker } from "./past-worker.js";
import { compareRuns, showRevisions } from "./revisions.js";
import { rollBackAll, rollBackPiece } from "./rollback.js";
import { TRAVEL_VIEW, travelControls } from "./travel-controls.js";
import { verifyHistory } from "./verify.js";

const hasSpec = ({ loaded }: Fleet): boolean => loaded !== undefined;

const shared = new WeakMap<Host["fleets"], { worker: PastWorker; journey: Journey }>();

/** The window's reader of history and its journey, for any feature that is listed after `history`. */
export function historyOf({ fleets }: Host): { worker: PastWorker; journey: Journey } {
  const found = shared.get(fleets);
  if (!found) throw new Error("A feature that uses the history must be listed after it.");
  return found;
}

/** Time travel, revisions and their diffs, rollback, fork, and the proof that history rebuilds the files. */
export const history: Feature = (host) => {
  const { fleets, context } = host;
  const worker = new PastWorker();
  const journey = new Journey(treeOf(host));
  const services: HistoryServices = { fleets, worker, documents: new PastDocuments(fleets, worker) };
  shared.set(fleets, { worker, journey });

  const errandCommand = (
    id: `fleetState.${string}`,
    run: (errand: Errand) => Promise<void>,
    fits?: (fleet: Fleet) => boolean,
  ): vscode.Disposable =>
    command(id, async (argument: HistoryArgument) => {
      const errand = await errandOf(services, argument, fits);
      if (errand) await run(errand);
    });

  async function showPast({ fleet, point }: Errand): Promise<void> {
    await journey.goTo(fleet, point ?? { kind: "step", step: Number.MAX_SAFE_INTEGER });
    await vscode.commands.executeCommand("fleetState.showState", { fleetId: fleet.id });
    if (journey.at) await vscode.commands.executeCommand(`${TRAVEL_VIEW}.focus`);
  }

  async function showPastOfEvent({ file, offset }: RowRef): Promise<void> {
    const fleet = fleetLogging(file, fleets.all);
    if (!fleet) throw new Refusal(`${file} is not the log of a fleet in this window, so it has no state to show.`);
    await journey.goTo(fleet, { kind: "row", file, offset });
    await vscode.commands.executeCommand("fleetState.showState", { fleetId: fleet.id });
  }

  function endIfFleetIsGone(): void {
    if (journey.at && !fleets.all.some(({ id }) => id === journey.at?.fleet.id)) journey.end();
  }

  return [
    worker,
    journey,
    services.documents,
    ...travelControls(context, journey),
    fleets.onDidChange(endIfFleetIsGone),
    errandCommand("fleetState.showPast", showPast),
    command("fleetState.showPastOfEvent", showPastOfEvent),
    command("fleetState.backToNow", () => journey.end()),
    errandCommand("fleetState.showRevisions", showRevisions),
    errandCommand("fleetState.compareRuns", compareRuns),
    errandCommand("fleetState.rollBackPiece", rollBackPiece, hasSpec),
    errandCommand("fleetState.rollBackAll", rollBackAll, hasSpec),
    errandCommand("fleetState.fork", fork, hasSpec),
    errandCommand("fleetState.verifyHistory", verifyHistory),
  ];
};
