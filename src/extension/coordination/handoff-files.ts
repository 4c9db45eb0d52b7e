import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import { outlineOf } from "../../fleet/state/outline.js";
import { clipped } from "../../fleet/views/stretch.js";
import type { Handoff } from "../../runtime/typescript/handoffs-api.js";
import { askChoice } from "../ask.js";
import { pickWithSection } from "../fleets/sections-of.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { inertText } from "../notify.js";
import { ReadOnlyFileSystem, readOnlyUri } from "../read-only-file-system.js";
import { inWorker } from "./view-worker.js";

const SCHEME = "fleetstate-handoff";

/** The argument of `fleetState.openHandoff`. What it leaves out is the current run, or is asked for. */
export interface HandoffRequest {
  fleetId?: string;
  run?: string;
  id?: string;
}

/** `json` is the whole packet, and `txt` its text for a prompt. */
type Form = "json" | "txt";

/** A handoff's packet, as a file that nobody can change. */
export class HandoffFiles extends ReadOnlyFileSystem {
  constructor(private readonly fleets: WorkspaceFleets) {
    super(SCHEME, "This is what the receiver of a handoff was given.");
  }

  async show(request: HandoffRequest, form: Form): Promise<void> {
    const fleet = await pickWithSection(this.fleets, "handoffs", request);
    if (!fleet) return;
    const { run, handoffs } = await inWorker((worker) => worker.handoffs(outlineOf(fleet), request.run));
    const handoff = handoffs.find(({ id }) => id === request.id);
    if (!handoff && (request.id !== undefined || handoffs.length === 0)) {
      throw new Refusal(
        `Run ${run} of ${fleet.name} has no handoff${request.id === undefined ? " yet" : ` ${request.id}`}.`,
      );
    }
    const { id, from, to } = handoff ?? (await pickHandoff(handoffs)) ?? {};
    if (id === undefined) return;
    const query = JSON.stringify({ fleetId: fleet.id, run, id, form });
    await vscode.commands.executeCommand(
      "vscode.open",
      readOnlyUri(SCHEME, `${from} → ${to} (${id.slice(-6)}).${form}`, query),
    );
  }

  override async readFile({ query }: vscode.Uri): Promise<Uint8Array> {
    const { fleetId, run, id, form } = JSON.parse(query) as Required<HandoffRequest> & { form: Form };
    await this.fleets.ready;
    const fleet = this.fleets.all.find((each) => each.id === fleetId);
    if (!fleet) throw vscode.FileSystemError.Unavailable(`There is no longer a fleet at ${fleetId}.`);
    const packet = await inWorker((worker) => worker.packet(outlineOf(fleet), run, id));
    return Buffer.from(form === "txt" ? packet.text : `${JSON.stringify(packet, null, 2)}\n`);
  }
}

async function pickHandoff(handoffs: Handoff[]): Promise<Handoff | undefined> {
  const items = handoffs.toReversed().map((handoff) => ({
    label: inertText(`${handoff.from} → ${handoff.to}`),
    description: inertText(`${handoff.status} · ${new Date(handoff.time).toLocaleString()}`),
    detail: inertText(clipped(handoff.directive)),
    handoff,
  }));
  return (await askChoice(items, { placeHolder: "Which handoff?", matchOnDetail: true }))?.handoff;
}
