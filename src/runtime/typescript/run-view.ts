import type { Journal } from "./journal.js";
import type { PieceType } from "./piece-type.js";
import type { Restorer } from "./restorer.js";
import type { StateFile, Store } from "./store.js";

/** One run of a fleet, for the calls that span all of its pieces. */
export interface RunView {
  store: Store;
  journal: Journal;
  agents: readonly string[];
  /** Those that the spec declares. A section's own pieces are its layer's to summarize and to change. */
  types: readonly PieceType[];
  run: string;
  /** The same run with the sections' pieces too, which come after the others, and how those are rolled back. */
  whole(): WholeView;
}

export interface WholeView extends Omit<RunView, "whole"> {
  restorerOf: (piece: string) => Restorer | undefined;
}

/** A piece, or one member of a collection. */
export interface PieceFile {
  type: PieceType;
  name: string | undefined;
  file: StateFile;
}

/** In the spec's order. With `locked`, also the members that are being written for the first time. */
export function piecesIn({ store, types, run }: RunView | WholeView, locked = false): PieceFile[] {
  return types.flatMap((type) =>
    (type.isCollection ? type.namesIn(store, run, locked) : [undefined]).map((name) => ({
      type,
      name,
      file: type.fileOf(run, name),
    })),
  );
}
