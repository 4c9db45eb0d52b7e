import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Finding } from "../../base/finding.js";
import { messageOf } from "../../base/refusal.js";
import { checkStateText } from "../../fleet/drift/find-drift.js";
import { piecesIn } from "../../fleet/drift/pieces-in.js";
import { MAX_JSON_BYTES } from "../../runtime/typescript/limits.js";
import type { LoadedSpec } from "../../spec/spec-file.js";
import { DIAGNOSTIC_SOURCE, diagnosticOf } from "../diagnostic.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { currentSpec, isSpecDocument } from "../spec-problems/spec-documents.js";
import { JobQueue } from "./job-queue.js";
import { notInTree } from "./not-in-tree.js";

/** Checks the state files that are open against the schemas of their pieces. */
export class SchemaProblems implements vscode.Disposable {
  private readonly problems = vscode.languages.createDiagnosticCollection("fleetState.openState");
  private readonly checked = new Map<string, { findings: Finding[]; isSaved: boolean; shown?: Finding[] }>();
  private readonly queue = new JobQueue((path, signal) => this.check(path, signal));
  private readonly owned: vscode.Disposable;

  constructor(private readonly fleets: WorkspaceFleets) {
    const request = (document: vscode.TextDocument): void => {
      if (document.uri.scheme === "file") this.queue.soon(document.uri.fsPath);
    };
    const requestAll = (): void => vscode.workspace.textDocuments.forEach(request);
    this.owned = vscode.Disposable.from(
      this.problems,
      this.queue,
      fleets.onDidChange(requestAll),
      vscode.languages.onDidChangeDiagnostics(({ uris }) => uris.forEach((uri) => this.show(uri))),
      vscode.workspace.onDidSaveTextDocument(request),
      vscode.workspace.onDidOpenTextDocument(request),
      vscode.workspace.onDidCloseTextDocument(request),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length === 0) return;
        if (isSpecDocument(document)) requestAll();
        // A saved document changes when an agent writes its file, which may be many times a second.
        else if (document.isDirty) request(document);
        else if (document.uri.scheme === "file") this.queue.inTime(document.uri.fsPath);
      }),
    );
    requestAll();
  }

  dispose(): void {
    this.owned.dispose();
  }

  private async check(path: string, signal: AbortSignal): Promise<void> {
    const uri = vscode.Uri.file(path);
    const document = vscode.workspace.textDocuments.find(
      (each) => each.uri.scheme === "file" && each.uri.fsPath === path,
    );
    const loaded = document && this.specOf(path);
    const text = loaded && document.getText();
    if (!loaded || text === undefined || text.length > MAX_JSON_BYTES) {
      this.checked.delete(uri.toString());
      return this.problems.delete(uri);
    }

    const isSaved = !document.isDirty;
    const findings = await checkStateText(loaded, path, text, signal).catch((error) => {
      const message = `This file could not be checked. ${messageOf(error)}`;
      return [{ rule: "schema", severity: "warning" as const, message, file: path, line: 1 }];
    });
    if (signal.aborted) return;
    this.checked.set(uri.toString(), { findings, isSaved });
    this.show(uri);
  }

  private show(uri: vscode.Uri): void {
    const checked = this.checked.get(uri.toString());
    if (!checked) return;
    const fault = vscode.languages
      .getDiagnostics(uri)
      .find(
        ({ source, code }) => source === DIAGNOSTIC_SOURCE && (code === "corrupt-state" || code === "non-json-number"),
      );
    const findings = notInTree(checked.findings, fault && fault.range.start.line + 1, checked.isSaved);
    // Setting them again would call this again.
    if (isDeepStrictEqual(findings, checked.shown)) return;
    checked.shown = findings;
    this.problems.set(uri, findings.length > 0 ? findings.map(diagnosticOf) : undefined);
  }

  private specOf(path: string): LoadedSpec | undefined {
    return this.fleets.all
      .flatMap(({ loaded }) => (loaded ? currentSpec(loaded) : []))
      .find((loaded) =>
        piecesIn(loaded, path).some(([, { format, schema }]) => format === "json" || schema !== undefined),
      );
  }
}
