import type { Status } from "./event.js";

export interface ReadOptions {
  /** Take the value even if it was written or marked as `partial`. */
  allowPartial?: boolean | undefined;
}

export interface WriteOptions {
  /** `partial` makes readers refuse the value unless they allow it. The default is `complete`. */
  status?: Status | undefined;
  /** Why, for readers and the log. */
  note?: string | undefined;
}

export interface VersionOptions {
  /** Refuse with `VersionConflictError` unless the piece is at this version: 0 if it was never written. */
  ifVersion?: number | undefined;
}

export interface RetryOptions extends WriteOptions {
  /** How many values to try. The default is 3. */
  attempts?: number | undefined;
}

export interface WatchOptions extends ReadOptions {
  /** Begin with the present value, if there is one. */
  includeCurrent?: boolean | undefined;
  /** Ends the iteration. */
  signal?: AbortSignal | undefined;
}

export interface WaitOptions extends ReadOptions {
  /** When to give up with `WaitTimeoutError`. Without it, the wait has no end. */
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface Written {
  /** The piece's version after the change. */
  version: number;
}

export interface Versioned<T> extends Written {
  value: T;
}

export interface Reading<T> extends Versioned<T> {
  /** Null for an `initial` value, and after an edit from outside. */
  status: Status | null;
  note: string | undefined;
}

/** Makes a value, usually by asking a model. From the second attempt on, `feedback` says what was wrong with the last. */
export type Producer = (feedback: string | undefined, attempt: number) => unknown;

export interface Readable<T> {
  read(options?: ReadOptions): Promise<T>;
  /** The value with its version, status and note. */
  readVersioned(options?: ReadOptions): Promise<Reading<T>>;
  /** Whether a value has been written. An `initial` one does not count. */
  exists(): Promise<boolean>;
}

export interface ReadablePiece<T> extends Readable<T> {
  /** Each new value from now on. A slow consumer gets the latest, and skips those in between. */
  watch(options?: WatchOptions): AsyncIterableIterator<T>;
  /** The first value that fits, starting with the present one. */
  waitFor(predicate?: (value: T) => unknown, options?: WaitOptions): Promise<T>;
  /** The piece as another run left it. */
  inRun(id: string): Readable<T>;
}

export interface Restorable {
  /** Commits the value and status that the piece had at a revision of its file. */
  rollback(rev: number, options?: VersionOptions): Promise<Written>;
}

/** A piece that an agent with `mayRollback` reads but does not write. */
export interface RestorablePiece<T> extends ReadablePiece<T>, Restorable {}

export interface Revisable extends Restorable {
  /** Removes the value, as a revision like any other. */
  delete(options?: VersionOptions): Promise<Written>;
  /** Changes the status and leaves the value. */
  mark(status: Status, note?: string, options?: VersionOptions): Promise<Written>;
}

/** `Current` includes `undefined` for a piece with no `initial`, whose first value `update` alone can give. */
export interface LockedPiece<T, Current = T> extends ReadablePiece<T>, Revisable {
  /** Changes the value under the file's lock. `change` is synchronous, and may run again. */
  update(change: (current: Current) => T, options?: ReadOptions & WriteOptions & VersionOptions): Promise<Versioned<T>>;
}

export interface SingleWriterPiece<T> extends LockedPiece<T> {
  write(value: T, options?: WriteOptions & VersionOptions): Promise<Written>;
  /** Writes what `produce` gives, and asks it again, with feedback, while the value breaks the schema. */
  writeWithRetry(produce: Producer, options?: RetryOptions & VersionOptions): Promise<Versioned<T>>;
}

export interface VersionedPiece<T> extends ReadablePiece<T>, Revisable {
  write(value: T, options: WriteOptions & { ifVersion: number }): Promise<Written>;
  /** Writes what `produce` gives, and asks it again, with feedback, while the value breaks the schema. */
  writeWithRetry(produce: Producer, options: RetryOptions & { ifVersion: number }): Promise<Versioned<T>>;
}

export interface AppendOnlyPiece<Item> extends ReadablePiece<Item[]> {
  append(record: Item): Promise<void>;
}

export interface Collection<Member> {
  /** The members' names, sorted. */
  list(): Promise<string[]>;
  at(name: string): Member;
  /** Another run's members, if the path has `{run}`. */
  inRun(id: string): {
    list(): Promise<string[]>;
    at(name: string): Member extends { inRun(id: string): infer Past } ? Past : never;
  };
}

export interface EmitOptions {
  /** Bodies, such as prompts, to keep as blobs beside the event. */
  attach?: Record<string, string | Uint8Array> | undefined;
}

export interface Events<Payloads> {
  emit<Type extends keyof Payloads & string>(type: Type, payload: Payloads[Type], options?: EmitOptions): Promise<void>;
}

export interface PiecePlace {
  piece: string;
  /** The member's name, in a collection. */
  name: string | null;
  file: string;
}

/** An agent's last start in this run, or the start of one invocation. */
export type RollbackTarget = { agent: string; invocationId?: undefined } | { invocationId: string; agent?: undefined };

export interface Restored extends PiecePlace, Written {
  /** The revision of the file that the value came from. */
  rev: number;
}

export interface NotRestored extends PiecePlace {
  /**
   * An `outside-edit` may be older than the start, so it is kept. Tasks and the phase are `not-allowed` without
   * `mayRollback`. The tasks stay for a `dependency` if one of them would be ahead of one that it depends on.
   */
  reason: "append-only" | "read-only" | "outside-edit" | "not-allowed" | "dependency";
}

export interface RolledBack {
  agent: string;
  /** The invocation before whose start the state now is. */
  invocationId: string;
  restored: Restored[];
  notRestored: NotRestored[];
}

export interface AgentSummary {
  agent: string;
  /** `running` if any invocation is, else how the last one ended. One that is `stopped` died without a word. */
  status: "running" | "completed" | "failed" | "stopped" | "not-started" | "unknown";
  /** The invocation that `status` is about. */
  invocationId: string | null;
  invocations: number;
  failures: number;
  /** The message of the last failure. */
  error: string | null;
}

export interface PieceSummary extends PiecePlace {
  status: Status | "empty" | "appended" | "external" | "superseded";
  version: number | null;
  writer: string | null;
  note: string | null;
}

/** What a section, such as the task board, adds to a summary. */
export interface SectionSummary {
  /** Its lines of the summary's own `text`. */
  text: string;
  [detail: string]: unknown;
}

export interface RunSummary {
  runId: string;
  agents: AgentSummary[];
  pieces: PieceSummary[];
  /** Whether `agents` may lack invocations that ended further back in the log than a summary reads. */
  truncated: boolean;
  /** What each section, such as the task board, has to add. */
  sections: Record<string, SectionSummary>;
  /** The same in a few lines, for a prompt. */
  text: string;
}

/** One execution of an agent. */
export interface Invocation<State, Payloads> {
  readonly agent: string;
  readonly runId: string;
  readonly invocationId: string;
  /** Aborted when the invocation ends or is cancelled. */
  readonly signal: AbortSignal;
  readonly state: State;
  readonly events: Events<Payloads>;
  /** Restores, as new revisions, every piece that has changed since an invocation of this run started. */
  rollbackBefore(target: RollbackTarget): Promise<RolledBack>;
}

export interface StartedInvocation<State, Payloads> extends Invocation<State, Payloads> {
  complete(): Promise<void>;
  fail(error: unknown): Promise<void>;
}

export interface AgentOptions<Fields> {
  /** Values for the spec's `events.fields`, which go on each of the agent's events. */
  fields?: Fields | undefined;
  /** Cancels the invocation: `failed` is logged at once, and its further calls are refused. */
  signal?: AbortSignal | undefined;
}

/** `Members` are the calls that the spec's sections give this agent, such as `tasks`. */
export interface Agent<State, Payloads, Members = unknown> {
  /** Logs `started`, then `completed` or `failed`, and gives what `work` returns. */
  run<Result>(work: (me: Invocation<State, Payloads> & Members) => Result | PromiseLike<Result>): Promise<Result>;
  /** Logs `started`. End the invocation with `complete` or `fail`. */
  start(): Promise<StartedInvocation<State, Payloads> & Members>;
}

export interface FleetOptions {
  /** The state folder. The default is `FLEET_ROOT`, else the spec's. */
  root?: string | undefined;
  /** The default is `FLEET_RUN_ID`, else the current run, else `default`. */
  runId?: string | undefined;
}

/** `States` gives each agent's view of the pieces, and `Members` its calls on the spec's sections. */
export interface FleetHandle<States, Payloads, Fields, Members = unknown> {
  readonly root: string;
  readonly runId: string;
  /** The variables that put a child process in this root and run. */
  readonly env: { FLEET_ROOT: string; FLEET_RUN_ID: string };
  /** Makes a new run current, resets the pieces that last one run, and gives its id. */
  startRun(options?: { id?: string | undefined }): Promise<string>;
  /** The run in brief: how each agent fared, and each piece's status. It holds no values, and changes nothing. */
  summary(): Promise<RunSummary>;
  agent<Name extends keyof States & string>(
    name: Name,
    options?: AgentOptions<Fields>,
  ): Agent<States[Name], Payloads, Name extends keyof Members ? Members[Name] : unknown>;
}
