// What the ledger knows. Nothing here may lead from one revision to the next or the one before, nor from an ended
// invocation to what it read: a finding keeps its evidence alive, and would then keep the whole history.
import type { Step, Use } from "../step.js";
import type { DeclaredPiece } from "./declarations.js";
import type { LoggedAppends } from "./logged-appends.js";
import type { PieceMap } from "./piece-map.js";

/** One execution of an agent. Where a log does not tell them apart, all that a role does at once in a run. */
export interface Invocation {
  key: string;
  agent: string;
  first: Step;
  last: Step;
  /** It logged a start, so it is known to be at work until it logs an end. */
  announced: boolean;
  /** The starts that no end has matched. */
  starts: Step[];
  /** `forgotten`: so many others came after it that it was given up. */
  outcome: "completed" | "failed" | "forgotten" | undefined;
  holdsLock: boolean;
  /** Its last read and its last write of each piece, until it ends. */
  reads: PieceMap<Read> | undefined;
  writes: PieceMap<Revision> | undefined;
  /** The reads since its last write, if it logged no start. */
  unanswered: Read[] | undefined;
}

export interface StateFile {
  path: string;
  /** What the spec says it holds. */
  declared: readonly DeclaredPiece[];
  pieces: Piece[];
  /** Its latest write, of whichever piece. */
  last: Write | undefined;
  /** The run that last read it. */
  readIn: string | undefined;
  /** Set once the accessors have appended to it. */
  appends: LoggedAppends | undefined;
}

export interface Piece {
  file: StateFile;
  /** Undefined stands for the whole file. */
  name: string | undefined;
  declared: DeclaredPiece | undefined;
  /** Its last few revisions, oldest first. Never empty. */
  recent: Revision[];
  firstWriter: string | undefined;
  /** More than one role has written it, or it is appended to. */
  shared: boolean;
}

export interface Revision {
  rev: number | undefined;
  /** Undefined if the log does not show it, or not yet. */
  write: Write | undefined;
  /** The first read by each role. */
  readers: Read[];
  /** The first later write that changed the value. */
  replacedBy: Write | undefined;
  /** The later write that called this very value partial. */
  markedBy: Write | undefined;
  /** The last attempt to replace it that reported a failure. */
  failedWrite: Step | undefined;
}

export interface Write {
  step: Step;
  use: Use;
  piece: Piece;
  by: Invocation | undefined;
  /** Its invocation had read the revision that it replaced. */
  informed: boolean;
}

export interface Read {
  step: Step;
  use: Use;
  piece: Piece;
  by: Invocation | undefined;
  revision: Revision;
  /** It asked for a value that was gone before its invocation began, as `inRun` does. */
  ofThePast: boolean;
  /** Its invocation's first write after it, of any piece, if that invocation logged no start. */
  followedBy: Step | undefined;
}

/** Is told what the ledger takes in. */
export interface Observer {
  /** Every row, but for the repeats of events that matter. */
  step?: (step: Step) => void;
  read?: (read: Read) => void;
  /** A read whose write was logged after it, once that write is known. */
  readResolved?: (read: Read) => void;
  /** Called before the write counts among its invocation's writes, and as its file's last. */
  write?: (write: Write, revision: Revision, previous: Revision) => void;
  /** Called while the invocation still has its reads and writes. */
  ended?: (invocation: Invocation) => void;
}

/** Whether one role alone writes the piece: by the spec, or else by all that the log has shown so far. */
export function hasOneWriter({ declared, shared }: Piece): boolean {
  return declared ? declared.concurrency === "single-writer" : !shared;
}

/** Whether the write may have changed the value, and not only its status. */
export function changesValue({ kind, before, after }: Use, previous: Use | undefined): boolean {
  if (kind === "mark") return false;
  return after === undefined || after !== (before === undefined ? previous?.after : before);
}
