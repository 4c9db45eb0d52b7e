import { join } from "node:path";
import * as vscode from "vscode";
import { countOf } from "../../base/quantities.js";
import type { TargetResult } from "../../codegen/generate.js";
import { isSpecFile } from "../../spec/spec-file.js";
import { command, type Feature, requireTrust } from "../feature.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { showError, showInformation } from "../notify.js";
import { generateOnSave } from "./generate-on-save.js";
import { savedSpec } from "./saved-spec.js";
import { writeAccessors } from "./write-accessors.js";

const ENTRY_FILES = { typescript: "index.ts", python: "__init__.py" };

export const generate: Feature = ({ fleets }) => [
  command("fleetState.generate", async (argument?: unknown): Promise<TargetResult[] | undefined> => {
    requireTrust("generate accessors");
    const file = await specFileOf(argument, fleets);
    if (!file) return undefined;

    const loaded = await savedSpec(file);
    const errors = loaded.findings.filter((finding) => finding.severity === "error");
    if (errors[0]) {
      const place = `${vscode.workspace.asRelativePath(file)}:${errors[0].line}`;
      void offerProblems(
        `Nothing was generated, because the spec has ${countOf(errors.length, "error")}. ${place}: ${errors[0].message}`,
      );
      return undefined;
    }
    const results = await writeAccessors(loaded);
    void offerOutput(results);
    return results;
  }),
  generateOnSave(),
];

async function specFileOf(argument: unknown, fleets: WorkspaceFleets): Promise<string | undefined> {
  const subject =
    argument ?? (vscode.window.tabGroups.activeTabGroup.activeTab?.input as { uri?: unknown } | undefined)?.uri;
  if (subject instanceof vscode.Uri && isSpecFile(subject.fsPath)) return subject.fsPath;

  const fleet = await fleets.pick(subject, ({ loaded }) => loaded !== undefined);
  if (!fleets.all.some(({ loaded }) => loaded)) void offerNewSpec();
  return fleet?.loaded?.file;
}

async function offerNewSpec(): Promise<void> {
  if (
    await showInformation("Accessors are generated from a state spec, and there is none here yet.", "New State Spec")
  ) {
    await vscode.commands.executeCommand("fleetState.newSpec");
  }
}

async function offerProblems(message: string): Promise<void> {
  if (await showError(message, "Show Problems"))
    await vscode.commands.executeCommand("workbench.actions.view.problems");
}

async function offerOutput(results: readonly TargetResult[]): Promise<void> {
  const folders = new Intl.ListFormat("en").format(results.map(({ out }) => vscode.workspace.asRelativePath(out)));
  const written = results.some(({ status }) => status === "written");
  const message = written ? `Generated the accessors in ${folders}.` : `The accessors in ${folders} are up to date.`;
  if (!(await showInformation(message, "Open"))) return;
  for (const { out, language } of results) {
    await vscode.window.showTextDocument(vscode.Uri.file(join(out, ENTRY_FILES[language])), { preview: false });
  }
}
