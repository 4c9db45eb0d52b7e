import * as vscode from "vscode";
import { command, type Feature } from "../feature.js";
import { exportDesign } from "./export-design.js";
import { FormsSession } from "./forms-session.js";
import { newSpec, specFor } from "./new-spec.js";
import { ProblemsPointer } from "./problems-pointer.js";
import { FORMS, show, showSideBySide, TEXT } from "./tabs.js";

/** The forms, which are the default editor of a spec, and the commands that lead to them and back to the text. */
export const specEditor: Feature = ({ context, fleets }) => {
  const pointer = new ProblemsPointer();
  const provider: vscode.CustomTextEditorProvider = {
    resolveCustomTextEditor(document, panel) {
      const session = new FormsSession(context, document, panel, pointer);
      panel.onDidDispose(() => session.dispose());
    },
  };
  const specCommand = (id: `fleetState.${string}`, run: (spec: vscode.Uri) => Promise<void>): vscode.Disposable =>
    command(id, async (argument?: unknown) => {
      const spec = await specFor(fleets, argument);
      if (spec) await run(spec);
    });

  return [
    pointer,
    vscode.window.registerCustomEditorProvider(FORMS, provider, {
      supportsMultipleEditorsPerDocument: true,
      webviewOptions: { retainContextWhenHidden: true },
    }),
    command("fleetState.newSpec", (argument?: unknown) => newSpec(fleets, argument)),
    specCommand("fleetState.openSpec", (spec) => show(FORMS, spec)),
    specCommand("fleetState.showSpecForms", (spec) => show(FORMS, spec)),
    specCommand("fleetState.showSpecText", (spec) => show(TEXT, spec)),
    specCommand("fleetState.showSpecSideBySide", showSideBySide),
    specCommand("fleetState.exportDesign", exportDesign),
  ];
};
