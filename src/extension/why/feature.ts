import { resolve } from "node:path";
import * as vscode from "vscode";
import { findingsOf } from "../checks/live-findings.js";
import { command, type Feature } from "../feature.js";
import { questionOf, type WhyArgument } from "./question-of.js";
import { WhyPanel } from "./why-panel.js";

/** The chain of reads and writes behind a value, from the tree, the explorer or an editor. */
export const why: Feature = (host) => {
  const findings = findingsOf(host);
  let panel: WhyPanel | undefined;

  /** Menus offer Why on just the files that agents wrote. `resourcePath` is a URI's path where the window is remote. */
  function offerOnWrittenFiles(): void {
    const uris = [...findings.byFleet.values()].flatMap(({ subject, report }) =>
      (report?.written ?? []).map((file) => vscode.Uri.file(resolve(subject.outline.root, file))),
    );
    const paths = new Set(uris.flatMap(({ path, fsPath }) => [path, fsPath]));
    void vscode.commands.executeCommand("setContext", "fleetState.writtenFiles", [...paths]);
  }

  return [
    { dispose: () => panel?.dispose() },
    findings.onDidChange(offerOnWrittenFiles),
    command("fleetState.why", async (argument: WhyArgument) => {
      const asked = await questionOf(host, argument);
      if (asked) (panel ??= new WhyPanel(host.context, () => (panel = undefined))).show(asked);
    }),
  ];
};
