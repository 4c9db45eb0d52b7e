// What the driver and a worker of either language say to each other, one JSON value a line.

export type Language = "typescript" | "python";
export const LANGUAGES: Language[] = ["typescript", "python"];

/** `ledger` and `scratch` are lists of ids, `bulk` is a large text, and `records` is append-only. */
export type Piece = "ledger" | "scratch" | "bulk" | "records";

export interface Operation {
  /** The last two add to the ledger without the accessors, under that kind of lock. Only Node workers have them. */
  call: "update" | "mark" | "delete" | "write" | "append" | "read" | "proper-lockfile" | "o-excl";
  piece: Piece;
  /** What the call adds, and its note. */
  id: string;
  status: "complete" | "partial";
}

export interface Fault {
  /** A step by its name, such as `rename ledger.json.lock/token/state #1`, or by its number in the command. */
  at: string | number;
  /**
   * - `kill` and `pause` come just before the call.
   * - `stall` pauses inside it, once its paths are resolved, so that renaming their folder no longer stops it.
   * - `tear` writes half of the bytes and is killed. `short` writes all but the last, and goes on.
   * - `full` fails this call with ENOSPC, and every later one that needs space. `full once` fails only this one.
   */
  act: "kill" | "pause" | "stall" | "tear" | "short" | "full" | "full once";
}

export interface Conditions {
  faults?: Fault[];
  /** In place of the spec's settings. */
  locks?: { leaseMs?: number; deadlineMs?: number; sync?: boolean };
  /** Added to the time of day. */
  clockShiftMs?: number;
  /** Runs as this user if the worker is root. Otherwise it only reports being that user. */
  uid?: number;
  /** The control: a commit goes through even though its token was taken away, as under a plain lock that expired. */
  unfenced?: boolean;
}

export interface Command extends Conditions {
  root: string;
  operations: Operation[];
}

export interface Answer {
  version?: number;
  /** Of the value that was written or read: the SHA-1 of the text, or of the list joined with commas. */
  digest?: string;
  status?: string | null;
  note?: string | null;
  error?: { name: string; message: string; code: string | null; committed: boolean };
}

/** After `paused`, the worker waits for a byte on descriptor 3. Only Python says `died`: it forks its next life. */
export type Message =
  | { ready: number }
  | { answer: Answer }
  | { struck: Fault["act"] }
  | { paused: true }
  | { steps: string[] }
  | { died: true };

/** The length of a `bulk` value in lines, which puts it past the size that is written out before the lock is taken. */
export const BULK_LINES = 70_000;
/** Records span pages, which is what lets a kill tear them. */
export const RECORD_PADDING = 10_000;
