import * as vscode from "vscode";
import { hasErrors } from "../../base/finding.js";
import { messageOf } from "../../base/refusal.js";
import { type DriftReport, findDrift } from "../../fleet/drift/find-drift.js";
import { parseSpec } from "../../spec/parse.js";
import { loadSpec } from "../../spec/spec-file.js";

/** What only the disk can tell about a spec as it stands in its document. Undefined once `signal` has ended it. */
export async function compareWithDisk(
  document: vscode.TextDocument,
  signal: AbortSignal,
): Promise<DriftReport | undefined> {
  const loaded = loadSpec(document.uri.fsPath, document.getText());
  const known = new Set(parseSpec(loaded.text, loaded.file).findings.map(({ message }) => message));
  const findings = loaded.findings.filter(({ message }) => !known.has(message));
  if (hasErrors(loaded.findings)) return { findings, notes: ["Stored state is compared once the spec has no errors."] };
  if (!vscode.workspace.getConfiguration("fleetState.spec", document).get("showDrift", true)) {
    return { findings, notes: ["Stored state is not compared, because fleetState.spec.showDrift is off."] };
  }
  try {
    const drift = await findDrift(loaded, signal);
    return { ...drift, findings: [...findings, ...drift.findings] };
  } catch (error) {
    return signal.aborted ? undefined : { findings, notes: [`The comparison failed. ${messageOf(error)}`] };
  }
}
