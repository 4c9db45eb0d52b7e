import * as vscode from "vscode";
import { messageOf, Refusal } from "../base/refusal.js";
import type { WorkspaceFleets } from "./fleets/workspace-fleets.js";
import { showError } from "./notify.js";

export interface Host {
  context: vscode.ExtensionContext;
  fleets: WorkspaceFleets;
}

/** One folder of the extension. It gives back what must be disposed of. */
export type Feature = (host: Host) => vscode.Disposable[];

/** Registers a command whose failure is shown as a plain message. */
export function command<Arguments extends unknown[]>(
  id: `fleetState.${string}`,
  run: (...args: Arguments) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (...args: Arguments) => {
    try {
      return await run(...args);
    } catch (error) {
      void showError(messageOf(error));
      return undefined;
    }
  });
}

/** In an untrusted workspace the extension only reads. */
export function requireTrust(action: string): void {
  if (!vscode.workspace.isTrusted)
    throw new Refusal(`Trust this workspace to ${action}. In Restricted Mode, Fleet State only reads.`);
}
