import type { SpecFinding } from "../problem.js";

/** The finding, if any, that makes an edit from the forms unsafe: the text is not understood, so the edit could ruin it. */
export function blockerOf(findings: readonly SpecFinding[]): SpecFinding | undefined {
  return findings.find(({ rule }) => rule === "syntax" || rule === "spec-version");
}
