import * as vscode from "vscode";
import { subjectOfFleet } from "../../fleet/diagnosis/subject.js";
import type { Fleet } from "../../fleet/fleet.js";
import { clockText } from "../../fleet/past/past-rows.js";
import type { Destination, Stop } from "../../fleet/past/stop.js";
import type { Address, Row } from "../../fleet/rows/row.js";
import { pathInRoot } from "../../fleet/state/outline.js";
import type { ExtensibleTree, StateSource } from "../state-tree/state-source.js";
import { pastUri } from "./past-documents.js";
import { PastWorker } from "./past-worker.js";

/** Shows one fleet's past in the tree, until it ends. Its worker holds the snapshot, and lives only that long. */
export class Journey implements StateSource, vscode.Disposable {
  /** Unset while the tree shows the present. */
  at?: { fleet: Fleet; stop: Stop };
  private readonly changed = new vscode.EventEmitter<string>();
  readonly onDidChange = this.changed.event;
  private readonly worker = new PastWorker();
  private substitution?: vscode.Disposable;
  private wanted?: { fleet: Fleet; destination: Destination };
  private moving?: Promise<void>;
  private endings = 0;

  constructor(private readonly tree: ExtensibleTree) {}

  /** Destinations that are asked for while one is being rebuilt are skipped, but for the last. */
  goTo(fleet: Fleet, destination: Destination): Promise<void> {
    this.wanted = { fleet, destination };
    this.moving ??= this.move().finally(() => (this.moving = undefined));
    return this.moving;
  }

  end(): void {
    const fleetId = this.at?.fleet.id;
    this.endings++;
    this.substitution?.dispose();
    this.at = this.wanted = this.substitution = undefined;
    this.worker.dispose();
    if (fleetId !== undefined) this.changed.fire(fleetId);
  }

  async rows(_fleetId: string, parents: (Address | undefined)[]): Promise<Row[][]> {
    const lists = await this.worker.calls.rows(parents);
    return lists.map((rows) => rows.map((row) => this.openingThePast(row)));
  }

  dispose(): void {
    this.end();
    this.changed.dispose();
  }

  private async move(): Promise<void> {
    for (let next = this.wanted; next; next = this.wanted) {
      const { fleet, destination } = next;
      const { endings } = this;
      this.wanted = undefined;
      try {
        this.arrive(fleet, await this.worker.ask((past) => past.travel(subjectOfFleet(fleet), destination)));
      } catch (error) {
        if (endings !== this.endings) continue;
        // The tree must not go on showing one point under the name of another.
        this.end();
        throw error;
      }
    }
  }

  private arrive(fleet: Fleet, stop: Stop): void {
    if (this.at?.fleet.id !== fleet.id) {
      this.substitution?.dispose();
      this.substitution = this.tree.substitute(fleet.id, this);
    }
    this.at = { fleet, stop };
    this.changed.fire(fleet.id);
  }

  /** A click opens the file as it was, and not as it is. */
  private openingThePast(row: Row): Row {
    const { place } = row;
    if (!this.at || !place || place.file === this.at.fleet.loaded?.file) return row;
    const { fleet, stop } = this.at;
    const file = pathInRoot(fleet.root, place.file);
    const address = { fleetId: fleet.id, selector: { target: file }, point: stop.point, isRaw: true };
    return { ...row, place: { ...place, uri: pastUri(address, file, `as of ${clockOf(stop)}`).toString() } };
  }
}

export function clockOf({ time, step }: Stop): string {
  return time === undefined ? `step ${step + 1}` : clockText(time);
}
