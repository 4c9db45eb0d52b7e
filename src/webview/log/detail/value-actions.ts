import { NAME_ROLES, type RowDetail } from "../../../log/log-types.js";
import type { LogModel } from "../log-model.js";
import type { PathKind } from "../protocol.js";
import { childrenOf, fieldOf, pathOf, type RecordNode, valueText } from "./record-tree.js";

export interface ValueAction {
  label: string;
  icon: string;
  run: () => unknown;
}

const HASH = /^[0-9a-f]{64}$/;
/** A longer value makes a query that nobody can read. */
const MAX_FILTER_LENGTH = 1000;
export const MAX_SHOWN_LENGTH = 2000;

/** What opens from a value: an attachment or a revision's contents, a file, or a text too long to show in place. */
export function linkOf(model: LogModel, text: string, node: RecordNode, kind?: PathKind): ValueAction | undefined {
  const { host } = model;
  if (node.kind === "object" && node.parent?.key === "attachments") {
    const blob = childrenOf(text, node, 10).find(({ key }) => key === "blob");
    return blob && linkOf(model, text, blob);
  }
  if (node.kind !== "string") return undefined;
  const value = valueText(text, node);
  if (node.key === "blob" && HASH.test(value)) {
    const attached = node.parent?.parent?.key === "attachments";
    const file = node.parent && childrenOf(text, node.parent, 20).find(({ key }) => key === "file");
    const name = !attached && file ? valueText(text, file) : String(node.parent?.key);
    return {
      label: attached ? "Open Attachment" : "Open Contents",
      icon: "attach",
      run: () => host.openBlob(value, name),
    };
  }
  // The host refuses a path outside the root, and says why.
  return kind ? { label: "Open File", icon: "go-to-file", run: () => host.openPath(value) } : undefined;
}

export function valueActions(model: LogModel, detail: RowDetail, node: RecordNode): ValueAction[] {
  const { host, feed } = model;
  const path = pathOf(node).join(".");
  const value = valueText(detail.text, node);
  const role = NAME_ROLES.find((name) => detail[name] === value && feed.overview?.fields[name].taken.includes(path));
  const field = role ?? fieldOf(node);
  const actions: ValueAction[] = [];

  if (
    (node.kind === "string" || node.kind === "literal") &&
    value.length <= MAX_FILTER_LENGTH &&
    !/[\r\n]/.test(value)
  ) {
    actions.push(
      { label: "Only This Value", icon: "filter", run: () => model.only(field, value) },
      { label: "Exclude This Value", icon: "eye-closed", run: () => model.filter(field, value, true) },
    );
  }
  if (!role) {
    const pinned = feed.pinned.includes(field);
    const label = pinned ? "Unpin the Column" : "Pin as a Column";
    actions.push({ label, icon: pinned ? "pinned" : "pin", run: () => model.togglePin(field) });
  }
  actions.push({ label: "Copy Value", icon: "copy", run: () => host.copy(value) });
  if (value.length > 200 || value.includes("\n")) {
    const name = `${node.key}.${node.kind === "string" ? "txt" : "json"}`;
    actions.push({ label: "Open in an Editor", icon: "link-external", run: () => host.openText(value, name) });
  }
  return actions;
}
