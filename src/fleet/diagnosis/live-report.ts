// A live report is copied to the host, to Problems and to each log view whenever a count in it rises.
import type { CheckReport } from "./diagnosis.js";

const REPEATS_IN_ALL = 200;
const PAUSE_MS_A_FINDING = 50;
const LONGEST_PAUSE_MS = 10_000;

/** The more findings there are, the fewer of its latest repeats each keeps. */
export function liveReport(report: CheckReport): CheckReport {
  const kept = Math.ceil(REPEATS_IN_ALL / report.findings.length);
  const findings = report.findings.map((finding) => ({ ...finding, repeats: finding.repeats.slice(-kept) }));
  return { ...report, findings };
}

/** How long to leave those who were sent this report in peace. */
export function pauseAfter({ findings }: CheckReport): number {
  return Math.min(findings.length * PAUSE_MS_A_FINDING, LONGEST_PAUSE_MS);
}
