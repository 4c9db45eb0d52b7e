import type { Lock } from "../locks/lock.js";
import type { Address, Row } from "../rows/row.js";
import type { FleetOutline } from "./outline.js";
import type { ValuePath } from "./snapshot.js";
import type { StateSummary } from "./summary.js";

/** The worker holds the snapshots, and the host pulls the rows that it shows. */
export interface WorkerCalls {
  /** Follows these fleets and no others. */
  follow: (outlines: FleetOutline[]) => void;
  refresh: () => void;
  /** The rows under each parent. Under no parent stands the fleet's own row. */
  rows: (fleetId: string, parents: (Address | undefined)[], markMs: number) => Row[][];
  locks: (fleetId: string) => Lock[];
  valueText: (fleetId: string, path: string, keys: ValuePath) => string | undefined;
}

export interface HostCalls {
  changed: (fleetId: string, summary: StateSummary) => void;
}
