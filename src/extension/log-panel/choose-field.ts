import * as vscode from "vscode";
import type { FieldChoice, Role } from "../../log/log-types.js";
import { inertText } from "../notify.js";

/** `path` is a dotted path, an empty string for no field, or absent for detection. */
interface FieldAnswer {
  path?: string;
}

type Item = vscode.QuickPickItem & FieldAnswer;

/** Asks which field holds a role. One that the sample did not find can be typed. */
export function askForField(role: Role, { taken, mapped, candidates }: FieldChoice): Promise<FieldAnswer | undefined> {
  const inUse = taken.map((path) => ({ label: inertText(path), description: "in use", path }));
  const others = candidates
    .filter(({ path }) => !taken.includes(path))
    .map(({ path, example }) => ({ label: inertText(path), description: inertText(example), path }));
  const items: Item[] = [
    ...inUse,
    ...others,
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    { label: "No field", description: `this log names no ${role}`, path: "" },
    ...(mapped ? [{ label: "Detect it", description: "forget the correction" }] : []),
  ];

  const pick = vscode.window.createQuickPick<Item>();
  pick.title = `Which field holds each event's ${role}?`;
  pick.placeholder = "Choose a field, or type its dotted path. It is remembered for this log.";
  pick.matchOnDescription = true;
  pick.ignoreFocusOut = true;
  pick.items = items;
  pick.onDidChangeValue((typed) => {
    const path = typed.trim();
    const listed = path === "" || items.some((item) => `${item.label} ${item.description}`.includes(path));
    pick.items = listed ? items : [...items, { label: inertText(path), description: "as typed", path }];
  });
  return new Promise((resolve) => {
    pick.onDidAccept(() => {
      resolve(pick.selectedItems[0]);
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}
