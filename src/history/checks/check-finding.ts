// What the checks give. All of it survives JSON, and nothing here needs Node.
import type { Finding } from "../../base/finding.js";

/** An event, or a place in a file, that proves a finding. */
export interface Evidence {
  /** What happened there: `researcher wrote results/research.json as partial`. */
  label: string;
  file: string;
  line: number;
  /** Of an event: its byte offset in the log, and its time in epoch ms. */
  offset?: number;
  time?: number;
}

/** Its `file` and `line` are those of the event that shows the fault, or of the state file that has it. */
export interface CheckFinding extends Finding {
  /** How often it happened. The message and the evidence are those of the first time. */
  count: number;
  /** The log does not state all that the finding rests on. The message says what was assumed. */
  inferred: boolean;
  agent?: string;
  run?: string;
  piece?: string;
  /** The state file that it is about, relative to the root. */
  stateFile?: string;
  evidence: Evidence[];
  /** The latest of the other times. */
  repeats: Repeat[];
}

export interface Repeat extends Evidence {
  stateFile?: string;
}
