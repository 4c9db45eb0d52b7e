import { relative, sep } from "node:path";
import * as vscode from "vscode";
import { hasErrors } from "../../base/finding.js";
import { countOf } from "../../base/quantities.js";
import { messageOf } from "../../base/refusal.js";
import { ACCESSORS_OUTDATED } from "../../fleet/drift/drift-types.js";
import { type DriftFinding, type DriftReport, findDrift } from "../../fleet/drift/find-drift.js";
import { isToolFolder } from "../../fleet/folder-names.js";
import { RECORD_FILE } from "../../runtime/typescript/manifest.js";
import type { SpecFinding } from "../../spec/problem.js";
import { diagnosticOf } from "../diagnostic.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { inertText } from "../notify.js";
import { registerQuickFixes } from "../spec-problems/quick-fixes.js";
import { currentSpec, isSpecDocument, SPEC_DOCUMENTS } from "../spec-problems/spec-documents.js";
import { JobQueue } from "./job-queue.js";

/** Keeps each spec's drift in Problems, as its text and its fleet's files change. */
export class DriftProblems implements vscode.Disposable {
  private readonly problems = vscode.languages.createDiagnosticCollection("fleetState.drift");
  private readonly status = vscode.languages.createLanguageStatusItem("fleetState.drift", SPEC_DOCUMENTS);
  private readonly queue = new JobQueue((file, signal) => this.scan(file, signal));
  /** By the spec's path. A report's fixes fit only the text that it was made from. */
  private readonly reports = new Map<string, DriftReport & { text: string }>();
  private readonly watched = new Map<string, { root: string; text: string; watcher: vscode.Disposable }>();
  private readonly owned: vscode.Disposable;

  constructor(private readonly fleets: WorkspaceFleets) {
    const scanAll = (): void => [...this.watched.keys()].forEach((file) => this.queue.soon(file));
    const scanDocument = (document: vscode.TextDocument): void => {
      if (isSpecDocument(document)) this.queue.soon(document.uri.fsPath);
    };
    this.status.name = "Drift";
    this.owned = vscode.Disposable.from(
      this.problems,
      this.status,
      this.queue,
      fleets.onDidChange(() => this.follow()),
      watchFiles(`**/${RECORD_FILE}`, scanAll),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("fleetState.spec") && scanAll()),
      vscode.workspace.onDidChangeTextDocument(
        (event) => event.contentChanges.length > 0 && scanDocument(event.document),
      ),
      vscode.workspace.onDidOpenTextDocument(scanDocument),
      vscode.workspace.onDidCloseTextDocument(scanDocument),
      vscode.window.onDidChangeActiveTextEditor(() => this.showStatus()),
      registerQuickFixes((document) => this.findingsIn(document), remedyOf),
    );
    this.follow();
  }

  dispose(): void {
    for (const { watcher } of this.watched.values()) watcher.dispose();
    this.owned.dispose();
  }

  private follow(): void {
    const specs = new Map(this.fleets.all.flatMap(({ loaded }) => (loaded ? [[loaded.file, loaded] as const] : [])));
    for (const [file, { root, text, watcher }] of this.watched) {
      if (specs.get(file)?.root === root && specs.get(file)?.text === text) continue;
      watcher.dispose();
      this.watched.delete(file);
      this.queue.soon(file);
    }
    for (const [file, { root, text }] of specs) {
      if (this.watched.has(file)) continue;
      const watcher = watchFiles(new vscode.RelativePattern(root, "**/*"), ({ fsPath }) => {
        if (!relative(root, fsPath).split(sep).some(isToolFolder)) this.queue.inTime(file);
      });
      this.watched.set(file, { root, text, watcher });
      this.queue.soon(file);
    }
  }

  private async scan(file: string, signal: AbortSignal): Promise<void> {
    const uri = vscode.Uri.file(file);
    const saved = this.fleets.all.find(({ id }) => id === file)?.loaded;
    const loaded =
      saved && vscode.workspace.getConfiguration("fleetState.spec", uri).get("showDrift")
        ? currentSpec(saved)
        : undefined;
    if (loaded && !hasErrors(loaded.findings)) {
      const report = await findDrift(loaded, signal).catch((error) => ({
        findings: [],
        notes: [`The comparison failed. ${messageOf(error)}`],
      }));
      if (signal.aborted) return;
      this.reports.set(file, { ...report, text: loaded.text });
    } else {
      this.reports.delete(file);
    }
    this.problems.set(uri, this.reports.get(file)?.findings.map(withEvidence));
    this.showStatus();
  }

  private findingsIn(document: vscode.TextDocument): DriftFinding[] {
    const report = this.reports.get(document.uri.fsPath);
    return report?.text === document.getText() ? report.findings : [];
  }

  /** What was only sampled is no problem, so it is said here and not in Problems. */
  private showStatus(): void {
    const report = this.reports.get(vscode.window.activeTextEditor?.document.uri.fsPath ?? "");
    this.status.text = report
      ? `${countOf(report.findings.length, "difference")} from the disk`
      : "Not compared with the disk";
    this.status.detail = inertText(report?.notes.join(" ") ?? "");
  }
}

function remedyOf({ rule }: SpecFinding, { uri }: vscode.TextDocument): vscode.Command | undefined {
  if (rule !== ACCESSORS_OUTDATED || !vscode.workspace.isTrusted) return undefined;
  return { title: "Generate Accessors", command: "fleetState.generate", arguments: [uri] };
}

function withEvidence(finding: DriftFinding): vscode.Diagnostic {
  const diagnostic = diagnosticOf(finding);
  if (!finding.evidence) return diagnostic;
  const { file, line } = finding.evidence;
  const place = new vscode.Location(vscode.Uri.file(file), new vscode.Position(Math.max(0, line - 1), 0));
  diagnostic.relatedInformation = [new vscode.DiagnosticRelatedInformation(place, "Seen here")];
  return diagnostic;
}

function watchFiles(pattern: vscode.GlobPattern, onChange: (uri: vscode.Uri) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(onChange),
    watcher.onDidChange(onChange),
    watcher.onDidDelete(onChange),
  );
}
