import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { messageOf } from "../../base/refusal.js";
import { type SpecEdit, textEditsFor } from "../../spec/edits/spec-edit.js";
import { empty } from "../../spec/templates/empty.js";
import { templateSpec } from "../../spec/templates/templates.js";
import type { EditorHost, EditorView, EditResult } from "../../webview/spec-editor/protocol.js";
import { openWebviewPage, type WebviewPage } from "../webview-page.js";
import { compareWithDisk } from "./disk-comparison.js";
import type { ProblemsPointer } from "./problems-pointer.js";
import { showBeside, TEXT } from "./tabs.js";

/** VS Code turns an edit down if the document changed since it was read. */
const EDIT_ATTEMPTS = 3;
/** VS Code stops calling a listener that holds up a save for 1.5 s. */
const FLUSH_PATIENCE_MS = 1000;

/** One open editor: it keeps a page of forms and the spec's document in step. */
export class FormsSession implements vscode.Disposable {
  private readonly page: WebviewPage<EditorView, EditorHost>;
  private readonly owned: vscode.Disposable;
  private opened = false;
  private comparison?: AbortController;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly document: vscode.TextDocument,
    private readonly panel: vscode.WebviewPanel,
    private readonly pointer: ProblemsPointer,
  ) {
    this.page = openWebviewPage<EditorView, EditorHost>(context, panel.webview, "spec-editor", this.functions());
    this.owned = vscode.Disposable.from(
      this.page,
      vscode.workspace.onDidChangeTextDocument((event) => {
        if (event.document === document && event.contentChanges.length > 0) this.showText();
      }),
      vscode.workspace.onWillSaveTextDocument((event) => {
        const isManual = event.reason === vscode.TextDocumentSaveReason.Manual;
        if (event.document === document && isManual) event.waitUntil(this.flushForSave());
      }),
      panel.onDidChangeViewState(() => this.followPointer()),
      pointer.onDidPoint(() => this.followPointer()),
    );
  }

  dispose(): void {
    this.comparison?.abort();
    this.owned.dispose();
  }

  private functions(): EditorHost {
    const { document } = this;
    const { workspaceState } = this.context;
    const answersKey = `fleetState.answers:${document.uri.toString()}`;
    const run = async (command: string): Promise<void> => {
      await vscode.commands.executeCommand(command, document.uri);
    };
    return {
      open: () => {
        this.opened = true;
        this.followPointer();
        return { text: document.getText(), answers: workspaceState.get(answersKey, {}) };
      },
      edit: (edits) => this.inTurn(() => this.edit(edits)),
      travel: (direction) =>
        this.inTurn(async () => void (await vscode.commands.executeCommand(direction === "undo" ? "undo" : "redo"))),
      startSpec: () => this.inTurn(() => this.startSpec()),
      keepAnswers: async (answers) => workspaceState.update(answersKey, answers),
      compareWithDisk: () => {
        this.comparison?.abort();
        this.comparison = new AbortController();
        return compareWithDisk(document, this.comparison.signal);
      },
      showEvidence: async (file, line) => {
        const selection = new vscode.Range(Math.max(0, line - 1), 0, Math.max(0, line - 1), 0);
        await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(file), { selection });
      },
      showText: (line, column) =>
        showBeside(TEXT, document.uri, new vscode.Range(line - 1, column - 1, line - 1, column - 1)),
      generate: () => run("fleetState.generate"),
      exportDesign: () => run("fleetState.exportDesign"),
      copy: async (text) => vscode.env.clipboard.writeText(text),
    };
  }

  /** A save holds all that was typed before it: if the forms are too slow for this one, another follows. */
  private async flushForSave(): Promise<void> {
    if (!this.opened) return;
    const flushed = this.page.view.flush().then(
      () => true,
      () => false,
    );
    if (await Promise.race([flushed, setTimeout(FLUSH_PATIENCE_MS, false)])) return;
    void flushed.then((done) => done && this.document.isDirty && this.document.save());
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.lastTurn.then(work);
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }

  private async edit(edits: SpecEdit[]): Promise<EditResult> {
    const { document } = this;
    try {
      for (let attempt = 0; attempt < EDIT_ATTEMPTS; attempt++) {
        const change = new vscode.WorkspaceEdit();
        for (const { offset, length, content } of textEditsFor(document.getText(), edits)) {
          const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
          change.replace(document.uri, range, content);
        }
        if (change.size === 0 || (await vscode.workspace.applyEdit(change))) return { text: document.getText() };
      }
      return { text: document.getText(), refusal: "VS Code did not take the edit. The file may be read-only." };
    } catch (error) {
      return { text: document.getText(), refusal: messageOf(error) };
    }
  }

  private async startSpec(): Promise<void> {
    const { uri, lineCount } = this.document;
    if (this.document.getText().trim() !== "") return;
    const change = new vscode.WorkspaceEdit();
    change.replace(
      uri,
      new vscode.Range(0, 0, lineCount, 0),
      templateSpec(empty, uri.path.split("/").at(-2) || "fleet"),
    );
    await vscode.workspace.applyEdit(change);
  }

  private showText(): void {
    if (this.opened) void this.page.view.showText.asEvent(this.document.getText());
  }

  private followPointer(): void {
    const path = this.opened && this.panel.visible ? this.pointer.take(this.document) : undefined;
    if (path) void this.page.view.pointAt.asEvent(path);
  }
}
