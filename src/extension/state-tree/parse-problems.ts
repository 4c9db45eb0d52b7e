import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Finding } from "../../base/finding.js";
import type { StateSummary } from "../../fleet/state/summary.js";
import { diagnosticOf } from "../diagnostic.js";

/** Keeps the state files that do not parse in Problems. */
export class ParseProblems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection("fleetState.state");
  private shown: Finding[] = [];

  update(summaries: Iterable<StateSummary>): void {
    const all = [...summaries].flatMap(({ findings }) => findings);
    // Two specs can share a root, and a file has one fault at most.
    const findings = [...new Map(all.map((finding) => [finding.file, finding])).values()];
    if (isDeepStrictEqual(findings, this.shown)) return;
    this.shown = findings;
    this.collection.clear();
    for (const finding of findings) this.collection.set(vscode.Uri.file(finding.file), [diagnosticOf(finding)]);
  }

  dispose(): void {
    this.collection.dispose();
  }
}
