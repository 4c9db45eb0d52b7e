import type * as vscode from "vscode";
import type { Address, Row } from "../../fleet/rows/row.js";

/** Where the tree gets its rows. The live one reads the disk; another can serve a snapshot of the past. */
export interface StateSource {
  /** The rows under each parent. Under no parent stands the fleet's own row. */
  rows: (fleetId: string, parents: (Address | undefined)[]) => Promise<Row[][]>;
  /** Fires with the id of a fleet whose rows may have changed. */
  onDidChange: vscode.Event<string>;
}

/** Lets a feature add a mark, a fact or a tooltip line to the rows that it knows more about. */
export interface RowDecorator {
  decorate: (fleetId: string, row: Row) => Row;
  /** Rows of its own, which follow the others under a parent. */
  rowsUnder?: (fleetId: string, parent: Address) => Row[];
  /** Fires with the id of a fleet whose decorations have changed. */
  onDidChange?: vscode.Event<string>;
}

/** Gives further lines for a row's tooltip. It is asked only when the tooltip is about to show. */
export type DetailSource = (fleetId: string, row: Row) => Promise<string[]>;

/** What other features may do to the tree, each until the result is disposed of. */
export interface ExtensibleTree {
  /** Shows another source's rows for a fleet, undecorated. */
  substitute: (fleetId: string, source: StateSource) => vscode.Disposable;
  addDecorator: (decorator: RowDecorator) => vscode.Disposable;
  addDetails: (source: DetailSource) => vscode.Disposable;
}
