import { join } from "node:path";
import type { Finding } from "../../base/finding.js";
import type { PhaseState } from "./coordination-state.js";
import type { FleetOutline } from "./outline.js";
import type { FleetSnapshot, Invocation } from "./snapshot.js";

/** A writer that does not replace files atomically leaves each one half-written for a moment. */
const WRITING_MS = 1000;

/** What the status bar and Problems show of a fleet. */
export interface StateSummary {
  running: Invocation[];
  /** Those that failed or were lost. */
  failures: Invocation[];
  findings: Finding[];
  phase?: PhaseState;
  conflicts: number;
  isLocked: boolean;
  transitionLogs: string[];
}

export function summaryOf(outline: FleetOutline, snapshot: FleetSnapshot, now: number): StateSummary {
  const findings = snapshot.files.flatMap(({ path, modified, content }): Finding[] => {
    const fault = content?.fault;
    if (!fault || fault.kind === "unread" || Math.abs(now - modified) < WRITING_MS) return [];
    const { line, column } = fault;
    const place = { file: join(outline.root, path), line, column, endColumn: column + 1 };
    return fault.kind === "corrupt"
      ? [{ rule: "corrupt-state", severity: "error", message: `${path} does not parse. ${fault.message}`, ...place }]
      : [{ rule: "non-json-number", severity: "warning", message: fault.message, ...place }];
  });
  return {
    running: snapshot.invocations.filter(({ status }) => status === "running"),
    failures: snapshot.invocations.filter(({ status }) => status === "failed" || status === "lost"),
    findings,
    phase: snapshot.coordination?.phase,
    conflicts: snapshot.coordination?.knowledge?.conflicts.length ?? 0,
    isLocked: snapshot.locks.length > 0,
    transitionLogs: snapshot.transitionLogs ?? [],
  };
}
