import type { Finding } from "../../base/finding.js";

/**
 * Leaves out the fault that the state tree has already put in Problems. The tree reads the saved file and found it on
 * `faultLine`, if at all, so an unsaved text keeps the faults on its other lines.
 */
export function notInTree(findings: Finding[], faultLine: number | undefined, isSaved: boolean): Finding[] {
  if (faultLine === undefined) return findings;
  return isSaved ? [] : findings.filter(({ line }) => line !== faultLine);
}
