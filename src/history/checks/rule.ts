import type { Severity } from "../../base/finding.js";
import type { Ledger } from "./ledger/ledger.js";
import type { Observer, Piece } from "./ledger/records.js";
import type { Present } from "./present.js";
import type { Step } from "./step.js";

export interface Rule {
  name: string;
  severity: Severity;
  /** Begins to watch one log. Whatever the watcher keeps must stay bounded, however long the log is. */
  watch: (report: Report, ledger: Ledger) => Watcher;
}

export interface Watcher extends Observer {
  /** Reports what holds now and may not later, such as an invocation that has not ended. It is asked again and again. */
  present?: (present: Present, report: Report) => void;
}

export type Report = (occurrence: Occurrence) => void;

export interface Occurrence {
  /** Occurrences of one rule and group make one finding. */
  group: string;
  at: Step | { path: string; file: string; line: number; column?: number };
  piece?: Piece;
  /** How many times this stands for. */
  count?: number;
  /** Called when findings are asked for, so it sees all that is known by then. Nothing, if that clears the suspicion. */
  describe: () => Description | undefined;
}

export interface Description {
  /** One sentence, without its full stop. */
  sentence: string;
  /** What had to be assumed, to follow the word "inferred". */
  inferred?: string | false;
  evidence: (Step | undefined)[];
  agent?: string;
  piece?: string;
}
