import * as vscode from "vscode";
import type { Mark } from "../../fleet/rows/row.js";

const SCHEME = "fleet-state-row";

/** Each mark has a sign or a word as well as a colour. */
const MARKS: Record<Mark, { badge?: string; meaning: string; colour: string }> = {
  added: { badge: "+", meaning: "just added", colour: "gitDecoration.untrackedResourceForeground" },
  changed: { badge: "●", meaning: "just changed", colour: "gitDecoration.modifiedResourceForeground" },
  partial: { badge: "◐", meaning: "partial", colour: "list.warningForeground" },
  warning: { badge: "!", meaning: "warning", colour: "list.warningForeground" },
  error: { badge: "!", meaning: "error", colour: "list.errorForeground" },
  past: { badge: "◷", meaning: "in the past", colour: "list.warningForeground" },
  absent: { meaning: "not written yet", colour: "list.deemphasizedForeground" },
};

/** VS Code colours a row only through its URI. The name in it picks the file icon, and the query is the mark. */
export function rowUri(name: string, mark: Mark | undefined): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: mark });
}

export function meaningOf(mark: Mark): string {
  return MARKS[mark].meaning;
}

export function colourOf(mark: Mark): vscode.ThemeColor {
  return new vscode.ThemeColor(MARKS[mark].colour);
}

export function showRowMarks(): vscode.Disposable {
  return vscode.window.registerFileDecorationProvider({
    provideFileDecoration({ scheme, query }) {
      if (scheme !== SCHEME || !Object.hasOwn(MARKS, query)) return undefined;
      const mark = query as Mark;
      return new vscode.FileDecoration(MARKS[mark].badge, meaningOf(mark), colourOf(mark));
    },
  });
}
