import type { Lock } from "../locks/lock.js";
import type { Coordination } from "./coordination-state.js";

/**
 * A fleet's state at one moment, as plain data. The tree's rows are a function of it, whether it was read from the
 * disk or rebuilt from history. Paths are relative to the root, with forward slashes, and times are epoch milliseconds.
 */
export interface FleetSnapshot {
  /** The current run, if the fleet names one. */
  run?: string;
  files: FileState[];
  promised: PromisedPiece[];
  locks: Lock[];
  invocations: Invocation[];
  /** What the snapshot leaves out, and why. */
  gaps: Gap[];
  /** Known of the present alone. */
  coordination?: Coordination;
  /** The logs among the files that hold task transitions. */
  transitionLogs?: string[];
}

export interface FileState {
  path: string;
  size: number;
  modified: number;
  /** When the file was seen to appear or change. Unset for one that has stood still since the watching began. */
  change?: Change;
  /** The spec's pieces that it holds. */
  pieces: PieceInFile[];
  /** The last write of the whole file. */
  write?: Write;
  isJson: boolean;
  /** Unset for a JSON file that has not been read yet. */
  content?: JsonContent;
}

export interface PieceInFile {
  piece: string;
  key?: string;
  /** What `{run}` stands for in its path. */
  run?: string;
  write?: Write;
}

export interface Write {
  agent: string;
  revision?: number;
  run?: string;
  partial: boolean;
  note?: string;
}

export interface JsonContent {
  /** The last text that parsed. Values are shown from it, so numbers appear as they are written. */
  text?: string;
  /** What is wrong with the file as it is now. */
  fault?: Fault;
  /** The latest changes, by `changeKey`. A change also stands under each of its ancestors. */
  changes: Map<string, Change>;
}

export interface Fault {
  /** `corrupt`: it does not parse. `dialect`: it is shown, but other readers refuse it. `unread`: it was not opened. */
  kind: "corrupt" | "dialect" | "unread";
  message: string;
  line: number;
  column: number;
}

export interface Change {
  at: number;
  added?: boolean;
  /** A preview of the value that it replaced. */
  before?: string;
  /** Previews of the members that an object or array lost. */
  removed?: string[];
}

/** A piece that the spec declares and that has no value on disk. */
export interface PromisedPiece {
  piece: string;
  /** It may still hold `{name}` and `{run}`. */
  path: string;
  key?: string;
}

export interface Invocation {
  id: string;
  agent: string;
  run?: string;
  /** `lost`: its heartbeat stopped. `silent`: it has none, and has logged nothing for a long time, not even an end. */
  status: "running" | "failed" | "lost" | "silent";
  /** When it began if it runs, and else when it was last heard from. */
  time?: number;
  error?: string;
}

export interface Gap {
  path: string;
  summary: string;
  message: string;
}

/** The keys and indexes that lead to a value. */
export type ValuePath = (string | number)[];

export function changeKey(keys: ValuePath): string {
  return JSON.stringify(keys);
}
