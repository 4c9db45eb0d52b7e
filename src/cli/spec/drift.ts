import { hasErrors } from "../../base/finding.js";
import type { DriftFinding } from "../../fleet/drift/drift-types.js";
import { scanDrift } from "../../fleet/drift/scan-drift.js";
import type { GlobalOptions } from "../command.js";
import { printError, reportFindings, shortPath } from "../output.js";
import { specOf } from "../spec-of.js";

export async function drift(options: GlobalOptions): Promise<void> {
  const loaded = specOf(options);
  const { findings, notes } = await scanDrift(loaded);
  notes.forEach(printError);
  const shown = hasErrors(loaded.findings) ? loaded.findings : findings.map(withEvidence);
  reportFindings(shown, options.json, `${shortPath(loaded.file)} agrees with what is on disk.`);
}

function withEvidence(finding: DriftFinding): DriftFinding {
  const { evidence, message } = finding;
  return evidence?.line
    ? { ...finding, message: `${message} See ${shortPath(evidence.file)}:${evidence.line}.` }
    : finding;
}
