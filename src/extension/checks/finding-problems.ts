import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { visibleText } from "../../base/visible-text.js";
import type { CheckFinding, Evidence } from "../../history/checks/check-finding.js";
import { DIAGNOSTIC_SOURCE, diagnosticOf } from "../diagnostic.js";
import type { Checked } from "./live-findings.js";

const LINKED_REPEATS = 5;

/** Puts each finding in Problems at its event, with the events that prove it below. */
export class FindingProblems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection("fleetState.checks");
  private readonly listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    if (uris.some(({ fsPath }) => this.faultyFiles.has(fsPath))) this.show();
  });
  private faultyFiles = new Set<string>();
  private shown = new Map<string, [fleetId: string, finding: CheckFinding][]>();

  constructor(private readonly fleets: ReadonlyMap<string, Checked>) {}

  show(): void {
    const all = [...this.fleets].flatMap(([fleetId, { report }]) =>
      (report?.findings ?? []).map((finding): [string, CheckFinding] => [fleetId, finding]),
    );
    this.faultyFiles = new Set(all.filter(([, finding]) => isInContent(finding)).map(([, { file }]) => file));
    // Two specs can share a log.
    const distinct = new Map(all.map((each) => [`${each[1].file}:${each[1].line} ${each[1].message}`, each]));
    const before = this.shown;
    this.shown = new Map();
    for (const [fleetId, finding] of distinct.values()) {
      if (isInContent(finding) && this.isShownByOthers(finding)) continue;
      this.shown.set(finding.file, [...(this.shown.get(finding.file) ?? []), [fleetId, finding]]);
    }
    for (const file of new Set([...before.keys(), ...this.shown.keys()])) {
      const findings = this.shown.get(file);
      // Setting them again would call this again.
      if (isDeepStrictEqual(findings, before.get(file))) continue;
      this.collection.set(
        vscode.Uri.file(file),
        findings?.map((each) => problemOf(...each)),
      );
    }
  }

  dispose(): void {
    this.listener.dispose();
    this.collection.dispose();
  }

  /** The tree reports a file that does not parse, and an open editor all that is wrong with its text. */
  private isShownByOthers({ file }: CheckFinding): boolean {
    const uri = vscode.Uri.file(file);
    const ours = vscode.languages.getDiagnostics(uri).filter(({ source }) => source === DIAGNOSTIC_SOURCE);
    return ours.length > (this.collection.get(uri)?.length ?? 0);
  }
}

/** Whether it is about what a state file holds now. */
function isInContent({ rule, evidence }: CheckFinding): boolean {
  return (rule === "schema" || rule === "unreadable-line") && evidence.length === 0;
}

function problemOf(fleetId: string, finding: CheckFinding): vscode.Diagnostic {
  const { rule, file, line, evidence, repeats } = finding;
  const diagnostic = diagnosticOf({ ...finding, message: visibleText(finding.message) });
  diagnostic.relatedInformation = [
    ...evidence.map((event) => linkTo(event, event.label)),
    ...repeats.slice(-LINKED_REPEATS).map((event) => linkTo(event, `again: ${event.label}`)),
  ];
  if (evidence.some((event) => event.file === file)) {
    const query = JSON.stringify([{ fleetId, file, line }]);
    diagnostic.code = {
      value: rule,
      target: vscode.Uri.from({ scheme: "command", path: "fleetState.showEvents", query }),
    };
  }
  return diagnostic;
}

function linkTo({ file, line }: Evidence, label: string): vscode.DiagnosticRelatedInformation {
  const location = new vscode.Location(vscode.Uri.file(file), new vscode.Position(line - 1, 0));
  return new vscode.DiagnosticRelatedInformation(location, visibleText(label));
}
