import { homedir } from "node:os";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { countOf, formatBytes } from "../../base/quantities.js";
import { MAX_COPY_BYTES } from "../../log/limits.js";
import type { ExportFormat, LogApi } from "../../log/log-types.js";
import { requireTrust } from "../feature.js";
import { showInformation, showWarning } from "../notify.js";

const FORMAT_NAMES = { jsonl: "JSON Lines", csv: "CSV" };

export async function copyMatches(log: LogApi): Promise<void> {
  const { text, rows, truncated } = await log.copyMatches();
  await vscode.env.clipboard.writeText(text);
  if (!truncated) return void showInformation(`Copied ${countOf(rows, "event")}.`);
  void showWarning(
    `Copied the first ${countOf(rows, "event")}, which fill ${formatBytes(MAX_COPY_BYTES)}. Export the matches to get them all.`,
  );
}

export async function exportMatches(log: LogApi, format: ExportFormat, pinned: string[]): Promise<void> {
  requireTrust("export events");
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const target = await vscode.window.showSaveDialog({
    title: "Export Matches",
    defaultUri: vscode.Uri.file(join(folder, `matches.${format}`)),
    filters: { [FORMAT_NAMES[format]]: [format] },
  });
  if (!target) return;
  const count = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Exporting the matches…", cancellable: true },
    (_, cancellation) => {
      cancellation.onCancellationRequested(() => log.cancelExport(target.fsPath));
      return log.exportTo(target.fsPath, format, pinned);
    },
  );
  if (count === null) return;
  void showInformation(`Exported ${countOf(count, "event")} to ${basename(target.fsPath)}.`, "Open").then(
    (open) => open && vscode.commands.executeCommand("vscode.open", target),
  );
}
