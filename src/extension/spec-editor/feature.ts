import * as vscode from "vscode";
import { command, type Feature } from "../feature.js";
import { exportDesign } from "./export-design.js";
import { FormsSession } from "./forms-session.js";
import { newSpec, specFor } from "./new-spec.js";
import { ProblemsPointer } from "./problems-pointer.js";
import { FORMS, showForms, showSideBySide, switchTo, TEXT } from "./tabs.js";

/** The forms, which are the default editor of a spec, and the commands that lead to them and back to the text. */
export const specEditor: Feature = ({ context, fleets }) => {
  const pointer = new ProblemsPointer();
  const provider: vscode.CustomTextEditorProvider = {
    resolveCustomTextEditor(document, panel) {
      const session = new FormsSession(context, document, panel, pointer);
      panel.onDidDispose(() => session.dispose());
    },
  };
  const onSpec = (run: (spec: vscode.Uri) => Promise<unknown>) => async (argument?: unknown) => {
    const spec = await specFor(fleets, argument);
    if (spec) await run(spec);
  };

  return [
    pointer,
    vscode.window.registerCustomEditorProvider(FORMS, provider, { webviewOptions: { retainContextWhenHidden: true } }),
    command("fleetState.openSpec", onSpec(showForms)),
    command("fleetState.newSpec", (folder?: unknown) => newSpec(fleets, folder)),
    command("fleetState.exportDesign", onSpec(exportDesign)),
    command(
      "fleetState.showSpecForms",
      onSpec((spec) => switchTo(FORMS, spec)),
    ),
    command(
      "fleetState.showSpecText",
      onSpec((spec) => switchTo(TEXT, spec)),
    ),
    command("fleetState.showSpecSideBySide", onSpec(showSideBySide)),
  ];
};
