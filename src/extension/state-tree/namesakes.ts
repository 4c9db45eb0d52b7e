import * as vscode from "vscode";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import type { RowDecorator } from "./state-source.js";

/** Tells fleets of one name apart by where they are. */
export function namesakes(fleets: WorkspaceFleets): RowDecorator {
  return {
    decorate(fleetId, row) {
      if (row.address.kind !== "fleet" || row.address.page) return row;
      const isAmbiguous = fleets.all.some(({ id, name }) => id !== fleetId && name === row.label);
      return isAmbiguous ? { ...row, facts: [vscode.workspace.asRelativePath(fleetId), ...row.facts] } : row;
    },
  };
}
