import type { Invocation } from "./ledger/records.js";
import type { Step } from "./step.js";

/** What the disk says now, which no log can. */
export interface Present {
  now: number;
  /** When a log was last written to. */
  logModified: number;
  /** The invocations that have not ended, and whether their heartbeat goes on. `unknown`: they never had one. */
  pulses: Map<Invocation, "beating" | "stopped" | "unknown">;
  /** Last lines that are cut, and that nobody is still writing. */
  cutTails: Step[];
  staleLocks: StaleLock[];
  fileFaults: FileFault[];
}

export interface StaleLock {
  /** Absolute. */
  path: string;
  /** The file that it guards. */
  file: string;
  agent: string | undefined;
  /** `writer (pid 4121)`, if it names anybody. */
  holder: string | undefined;
  since: number;
  /** `old`: nothing but its age speaks against it. */
  reason: "dead" | "expired" | "old";
  /** The next writer takes it over. */
  healsItself: boolean;
}

/** A state file, by its absolute path and by that from the root. */
export interface FilePlace {
  path: string;
  file: string;
  piece?: string;
}

export interface FileFault extends FilePlace {
  /**
   * `edited`, `deleted`: it is not what its last commit left. `torn`: a line of records is not JSON. `appended`: the log
   * has no append of a record.
   */
  kind: "edited" | "deleted" | "misfit" | "torn" | "appended";
  line: number;
  column?: number;
  reason?: string;
  /** How many of the file's lines have this fault. */
  count?: number;
  /** Of a record that was appended: its place, and the file's modification time. */
  offset?: number;
  modified?: number;
}
