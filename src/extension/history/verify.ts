import * as vscode from "vscode";
import type { Finding } from "../../base/finding.js";
import { countOf } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import { verificationText } from "../../fleet/past/verify-fleet.js";
import { showInformation, showWarning } from "../notify.js";
import type { Errand } from "./errand.js";
import { inOwnWorker } from "./past-worker.js";

export async function verifyHistory({ subject, documents }: Errand): Promise<void> {
  const verification = await inOwnWorker((worker) =>
    worker.ask((past) => past.verify(subject), "Replaying the fleet's history"),
  );
  const { findings, ok } = verification;
  const summary = verificationText(verification).join(" ");
  if (findings.length === 0) return void showInformation(summary);
  const show = ok ? showInformation : showWarning;
  if (await show(`${summary} ${findings[0]!.message}`, `Show ${countOf(findings.length, "Finding")}`)) {
    await vscode.commands.executeCommand(
      "vscode.open",
      documents.hold(findings.map(lineOf).join(""), "history.log", "verified"),
    );
  }
}

function lineOf({ file, line, severity, message }: Finding): string {
  return `${visibleText(`${vscode.workspace.asRelativePath(file)}:${line}: ${severity}: ${message}`)}\n`;
}
