import { visibleText } from "../../../base/visible-text.js";
import { NAME_ROLES, type Row } from "../../../log/log-types.js";
import type { MenuGroups } from "../controls/menu.js";
import type { LogModel } from "../log-model.js";
import { pinnedLabel } from "./columns.js";

export async function copyRow(model: LogModel, row: Row): Promise<void> {
  const detail = await model.host.detail(row);
  if (detail) await model.host.copy(detail.text);
}

export function rowMenu(model: LogModel, row: Row): MenuGroups {
  const values = [
    ...NAME_ROLES.map((field) => ({ field, value: row[field] })),
    ...model.feed.pinned.map((field, index) => ({ field, value: row.pinned[index] ?? null })),
  ].flatMap(({ field, value }) => (value === null ? [] : [{ field, value }]));
  const filters = (verb: string, exclude: boolean): MenuGroups[number] =>
    values.map(({ field, value }) => ({
      label: `${verb} ${pinnedLabel(field)} ${visibleText(value)}`,
      run: () => (exclude ? model.filter(field, value, true) : model.only(field, value)),
    }));

  return [
    [
      { label: "Go to Line in File", run: () => model.host.openLine(row) },
      { label: "Show Run in Timeline", run: () => model.showTab("timeline", row.run) },
      { label: "Show State as of This Event", run: () => model.host.showStateAsOf(row) },
      { label: "Copy", run: () => copyRow(model, row) },
    ],
    filters("Only", false),
    filters("Exclude", true),
  ];
}
