import * as vscode from "vscode";

/** Gives the setter of a key that `when` clauses read. It tells VS Code only of changes, so it may be called often. */
export function contextKey(name: `fleetState.${string}`): (value: string | boolean) => void {
  let last: string | boolean | undefined;
  return (value) => {
    if (value !== last) void vscode.commands.executeCommand("setContext", name, value);
    last = value;
  };
}
