export type Severity = "error" | "warning";

/** Something wrong with a file, in the shape that `--json` prints. Lines and columns count from 1. */
export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  file: string;
  line: number;
  column?: number;
  endLine?: number;
  endColumn?: number;
}

export function hasErrors(findings: readonly { severity: Severity }[]): boolean {
  return findings.some((finding) => finding.severity === "error");
}
