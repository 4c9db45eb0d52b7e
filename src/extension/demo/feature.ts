import { readdir } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import { messageOf, Refusal } from "../../base/refusal.js";
import { visibleText } from "../../base/visible-text.js";
import { copyDemo, DEMO_NAME, isDemo, runDemo } from "../../demo/demo-fleet.js";
import type { Fleet } from "../../fleet/fleet.js";
import { type LoadedSpec, SPEC_FILE_NAME } from "../../spec/spec-file.js";
import { command, type Feature, type Host, requireTrust } from "../feature.js";
import { savedSpec } from "../generate/saved-spec.js";
import { writeAccessors } from "../generate/write-accessors.js";
import { showError, showInformation } from "../notify.js";

export const demo: Feature = (host) => {
  let output: vscode.OutputChannel | undefined;
  let running: AbortController | undefined;

  const start = async (): Promise<void> => {
    requireTrust("run the demo");
    if (running) throw new Refusal("The demo fleet is already running.");
    running = new AbortController();
    try {
      const specFile = await demoSpec(host);
      output ??= vscode.window.createOutputChannel("Fleet State Demo");
      if (specFile) await watchRun(specFile, output, running);
    } finally {
      running = undefined;
    }
  };

  const dispose = (): void => {
    running?.abort();
    output?.dispose();
  };
  return [command("fleetState.runDemo", start), { dispose }];
};

/** The workspace's own copy of the example, else a new one: in the workspace if that is empty, and else out of its way. */
async function demoSpec({ context, fleets }: Host): Promise<string | undefined> {
  const fits = ({ loaded }: Fleet): boolean => loaded !== undefined && isDemo(loaded);
  await fleets.refresh();
  if (fleets.all.some(fits)) return (await fleets.pick(undefined, fits))?.loaded?.file;

  const workspace = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const isEmpty = workspace !== undefined && (await readdir(workspace)).every((name) => name.startsWith("."));
  const folder = join(isEmpty ? workspace : context.globalStorageUri.fsPath, DEMO_NAME);
  copyDemo(folder);
  await (isEmpty ? fleets.refresh() : fleets.include(folder));
  return join(folder, SPEC_FILE_NAME);
}

async function watchRun(specFile: string, output: vscode.OutputChannel, running: AbortController): Promise<void> {
  const loaded = await savedSpec(specFile);
  await writeAccessors(loaded);
  const subject = { fleetId: specFile };
  await vscode.commands.executeCommand("fleetState.showState", subject);
  await vscode.commands.executeCommand("fleetState.showEvents", subject);

  // A notification would cover the log that the person has come to watch.
  const progress = { location: vscode.ProgressLocation.Window, title: "Running the demo fleet" };
  try {
    await vscode.window.withProgress(progress, () =>
      runDemo(loaded, (line) => output.appendLine(visibleText(line)), running.signal),
    );
    void offerWhy(loaded);
  } catch (error) {
    void showError(messageOf(error), "Show Output").then((chosen) => chosen && output.show());
  }
}

async function offerWhy({ root, spec }: LoadedSpec): Promise<void> {
  const article = spec.state.article?.file;
  if (article && (await showInformation("The second night's article came out blank.", "Ask Why"))) {
    await vscode.commands.executeCommand("fleetState.why", vscode.Uri.file(join(root, article)));
  }
}
