import { getLocation } from "jsonc-parser";
import * as vscode from "vscode";
import type { JsonPath } from "../../base/json-tree.js";
import { sameJson } from "../../runtime/typescript/json-value.js";
import { parseSpec } from "../../spec/parse.js";
import { DIAGNOSTIC_SOURCE, rangeOf } from "../diagnostic.js";

/** How long after a finding was pointed at, forms that open are taken to have been opened by a click on it. */
const FRESH_MS = 10_000;

interface Pointing {
  document: vscode.TextDocument;
  version: number;
  path: JsonPath;
  time: number;
  taken?: boolean;
}

/**
 * Tells which finding the user is at in Problems. A click there opens the forms, and VS Code gives a custom editor no
 * selection. But it does ask for the quick fixes of a row that is selected or hovered, once for each version of the
 * findings, and that request names the row.
 */
export class ProblemsPointer implements vscode.Disposable {
  private readonly pointed = new vscode.EventEmitter<void>();
  readonly onDidPoint = this.pointed.event;
  private last?: Pointing;
  /** The last one before the document was edited, whose row is probably still selected. */
  private beforeEdit?: Pointing;
  private readonly listener = vscode.languages.registerCodeActionsProvider(
    { pattern: "**/{state-spec.json,*.state-spec.json}" },
    { provideCodeActions: (document, range, context) => void this.notice(document, range, context) },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );

  /** The finding of this document that was pointed at a moment ago. It is given once. */
  take(document: vscode.TextDocument): JsonPath | undefined {
    const { last } = this;
    if (last?.document !== document || last.taken) return undefined;
    last.taken = true;
    return Date.now() - last.time < FRESH_MS ? last.path : undefined;
  }

  dispose(): void {
    this.listener.dispose();
    this.pointed.dispose();
  }

  private notice(document: vscode.TextDocument, range: vscode.Range, context: vscode.CodeActionContext): void {
    const diagnostic = context.diagnostics.find((each) => each.range.isEqual(range));
    if (!diagnostic || context.triggerKind !== vscode.CodeActionTriggerKind.Invoke) return;
    const path = pathOf(document, diagnostic);
    const { version } = document;
    if (this.last?.document !== document || this.last.version !== version) this.beforeEdit = this.last;
    // A click on a hovered row asks about the row that loses the selection, and not again about its own.
    else if (this.beforeEdit?.document === document && sameJson(path, this.beforeEdit.path)) return;
    this.last = { document, version, path, time: Date.now() };
    this.pointed.fire();
  }
}

function pathOf(document: vscode.TextDocument, { range, source }: vscode.Diagnostic): JsonPath {
  const text = document.getText();
  const finding = parseSpec(text, "").findings.find((each) => rangeOf(each).isEqual(range));
  // A finding that only the disk can tell stands beside no form. The empty path leads to the review, which lists it.
  return finding?.path ?? (source === DIAGNOSTIC_SOURCE ? [] : getLocation(text, document.offsetAt(range.start)).path);
}
