import { type Problem, problemText } from "./problem.js";

/** What every error of the accessors extends. Failures of the system, such as a full disk, are Node's own errors. */
export class FleetError extends Error {
  override name = "FleetError";
  /** True if the change is in the file all the same, and must not be repeated. */
  readonly committed: boolean = false;
}

/** The call cannot work as it is written: a name that leaves the root, or a call that the piece's mode lacks. */
export class UsageError extends FleetError {
  override name = "UsageError";
}

/** The value breaks its schema or a limit, or JSON cannot hold it. Nothing was written. */
export class StateValidationError extends FleetError {
  override name = "StateValidationError";
  readonly problems: readonly Problem[];
  /** Text to hand back to the model that produced the value. */
  readonly feedback: string;

  constructor(subject: string, problems: readonly Problem[]) {
    const texts = problems.map(problemText);
    super(`Invalid value for ${subject}: ${texts.join("; ")}.`);
    this.problems = problems;
    this.feedback = [
      `The value for ${subject} was refused:`,
      ...texts.map((text) => `- ${text}`),
      "Correct these problems and give the whole value again.",
    ].join("\n");
  }
}

/** This agent may not read or write the piece. */
export class OwnershipError extends FleetError {
  override name = "OwnershipError";
}

/** `ifVersion` is not the piece's current version. */
export class VersionConflictError extends FleetError {
  override name = "VersionConflictError";
  readonly expectedVersion: number;
  readonly currentVersion: number;

  constructor(subject: string, expectedVersion: number, currentVersion: number) {
    super(`${subject} is at version ${currentVersion}, not ${expectedVersion}. Read it again and redo the change.`);
    this.expectedVersion = expectedVersion;
    this.currentVersion = currentVersion;
  }
}

/** The piece has no value and no `initial`. */
export class MissingStateError extends FleetError {
  override name = "MissingStateError";
  /** The `ifVersion` that would write it: 0 unless it was deleted. */
  readonly version: number;

  constructor(message: string, version: number) {
    super(message);
    this.version = version;
  }
}

/** The piece was written or marked as `partial`. */
export class PartialStateError extends FleetError {
  override name = "PartialStateError";
  readonly note: string | undefined;

  constructor(subject: string, writer: string, note: string | undefined) {
    const why = note === undefined ? "" : ` (${note})`;
    super(`${writer} left ${subject} partial${why}. To use it anyway, pass { allowPartial: true }.`);
    this.note = note;
  }
}

/** A place in a text file, counted from 1. */
export interface Place {
  line: number;
  column: number;
}

/** The file does not parse or does not fit its schema. It is left as it is. */
export class CorruptStateError extends FleetError {
  override name = "CorruptStateError";
  readonly file: string;
  readonly line: number;
  readonly column: number;

  constructor(file: string, { line, column }: Place, reason: string) {
    super(`${file}:${line}:${column}: ${reason}. The file was left as it is: mend it or remove it.`);
    this.file = file;
    this.line = line;
    this.column = column;
  }
}

/** The lock stayed taken until `locks.deadlineMs`. Nothing was written. */
export class LockTimeoutError extends FleetError {
  override name = "LockTimeoutError";
}

/** No value satisfied `waitFor` within `timeoutMs`. */
export class WaitTimeoutError extends FleetError {
  override name = "WaitTimeoutError";
}

/** A later run has taken over a piece that all runs keep in one file. */
export class RunSupersededError extends FleetError {
  override name = "RunSupersededError";

  constructor(subject: string, run: string, current: string) {
    super(
      `Run ${run} cannot use ${subject}, which now belongs to run ${current}. ` +
        `If runs overlap, put {run} in the piece's file so that each has its own.`,
    );
  }
}

/** History cannot give the revision: it does not exist, its log or blob is gone, or the file keeps only hashes. */
export class HistoryUnavailableError extends FleetError {
  override name = "HistoryUnavailableError";
}

/** `recall` needs the Fleet State CLI, and it could not be started. */
export class MemoryUnavailableError extends FleetError {
  override name = "MemoryUnavailableError";
}

/** A later release of Fleet State wrote this file. */
export class NewerFormatError extends FleetError {
  override name = "NewerFormatError";

  constructor(file: string, format: number) {
    super(`${file} has format ${format}, which is newer than this code. Upgrade Fleet State and generate again.`);
  }
}

/** The one kind of failure after which a change stands, so that repeating the call would make it twice. */
export function unrecorded(file: string, cause: unknown): Error {
  const reason = cause instanceof Error ? cause.message : String(cause);
  const message = `The change is in ${file}, so do not repeat it, but it could not be recorded yet: ${reason}`;
  return Object.assign(new FleetError(message, { cause }), { code: codeOf(cause), committed: true });
}

/** The system's code for a failed call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}
