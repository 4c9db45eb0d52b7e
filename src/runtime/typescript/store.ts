import type { Author, FleetEvent, Operation, StateWritten, Status } from "./event.js";
import type { Head } from "./head.js";
import type { PatchOperation } from "./json-patch.js";
import type { LiveRecord } from "./live-record.js";
import type { PieceManifest } from "./manifest.js";

/** All that the accessors ask of storage. Paths are relative to the root, with forward slashes. */
export interface Store {
  /** Content with the head that describes it. An outside edit is recorded first, in the name of `run`. */
  read(file: StateFile, run: string): Promise<Snapshot>;
  /** The content as it is this instant, with its head if that describes it. It never waits or writes. */
  peek(file: StateFile): { hash: string | null; head: Head | undefined };
  /**
   * Commits what `plan` makes of the current snapshot. `plan` may run again, and returns nothing to change nothing.
   * If the content is known beforehand, `expectedContent` lets the store write it out before it takes the lock.
   */
  commit(file: StateFile, author: Author, plan: Plan, expectedContent?: Uint8Array): Promise<Head>;
  /** Adds a whole line to an append-only piece, and gives its offset. */
  append(path: string, line: string): number;
  readAppended(path: string): Promise<Buffer | null>;
  /** An append-only piece from a byte offset to its end. It never waits or writes. Undefined if it is absent. */
  readFrom(path: string, offset: number): Stretch | undefined;
  /** Some bytes from `offset` on, as they are this instant; null if there is no such file. It never waits or writes. */
  readPart(path: string, offset: number, length?: number): Buffer | null;
  /** Replaces a file that can be rebuilt from others. It takes no lock, and leaves no history. */
  putCache(path: string, content: Uint8Array): void;
  /** Calls back whenever the file may have changed, until the returned function is called. */
  watch(path: string, onChange: () => void): () => void;
  /** The names in a folder. */
  list(folder: string): string[];
  /** False only if the file is absent and no commit to it is under way. */
  mayHold(path: string): boolean;
  /** Whether a writer seems to be committing to the file this instant. It is a guess, to spare a wait. */
  isBusy(path: string): boolean;
  /** Undefined unless there is such a file. */
  sizeOf(path: string): number | undefined;

  log(eventLine: string): void;
  /** A file's `state_written` events, in no promised order, and possibly repeated. */
  writesOf(path: string, visit: (event: FleetEvent<StateWritten>) => void): Promise<void>;
  /** Whether the log still has the start of some invocation of a run. */
  knowsRun(run: string): Promise<boolean>;
  putBlob(content: Uint8Array): string;
  getBlob(hash: string): Buffer | null;

  currentRun(): string | undefined;
  setCurrentRun(id: string): void;
  announce(invocation: string, record: Omit<LiveRecord, "format">): Presence;
  /** Whether an invocation has not ended, and has shown a heartbeat within `leaseMs`: by default, three lock leases. */
  isAlive(invocation: string, leaseMs?: number): boolean;
  /** Keeps an invocation's heartbeat going until it ends, also while the event loop is blocked. */
  keepAlive(invocation: string): void;
}

/** A file of pieces, as far as the store must know it to record an outside edit. */
export interface StateFile {
  path: string;
  /** The piece that is the whole file; null if pieces are its keys. */
  piece: string | null;
  format: PieceManifest["format"];
  /** False for `history: "hashes"`. */
  keepsValues: boolean;
  piecesIn(content: Buffer): string[];
}

export interface Snapshot {
  content: Buffer | null;
  head: Head;
}

/** The end of a file, with what tells whether the rest of it is still the same. */
export interface Stretch {
  content: Buffer;
  /** Of the whole file. */
  size: number;
  /** Changes when the file is replaced. */
  identity: number;
  modified: number;
}

export type Plan = (current: Snapshot) => Change | undefined;

export interface Change {
  piece: string;
  op: Operation;
  /** The whole file; null to delete it. */
  content: Uint8Array | null;
  status: Status | null;
  note?: string | undefined;
  checked?: string | undefined;
  restored?: number | undefined;
  announces?: Announcement | undefined;
  /** From the current content to this one. Without it, history keeps a blob. */
  patch?(): PatchOperation[] | undefined;
}

/** An event that is logged by whoever publishes its commit, so that the log never has the commit without it. */
export interface Announcement {
  type: string;
  payload: object;
}

/** An invocation's sign of life. */
export interface Presence {
  beat(): void;
  withdraw(): void;
}
