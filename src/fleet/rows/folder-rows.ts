import { countOf } from "../../base/quantities.js";
import { isResultsFolder } from "../folder-names.js";
import { pathInRoot } from "../state/outline.js";
import type { Gap } from "../state/snapshot.js";
import { fileRow } from "./file-rows.js";
import { entriesOf, type FolderNode, folderNode, isFolder, totalsOf, type TreeNode } from "./folder-tree.js";
import { pagedRows } from "./paging.js";
import type { Address, Row, View } from "./row.js";
import { changeMark } from "./wording.js";

/** A folder with more entries than this starts out folded, so that it does not push the rest out of sight. */
const SHOWN_ENTRIES = 30;

/** The files and folders in the folder at `path`, less the log, which has a row of its own. */
export function folderRows(view: View, parent: Address, path: string): Row[] {
  const top = folderNode(view.snapshot, path);
  if (!top) return [];
  const folder = path === "" ? top : innermost(top);
  const log = pathInRoot(view.outline.root, view.outline.logFile);
  const entries = entriesOf(folder);
  const rows = pagedRows(parent, path === "" ? entries.filter((node) => node.path !== log) : entries, {
    row: (node) => (isFolder(node) ? folderRow(view, node) : fileRow(view, node)),
    name: ({ name }) => name,
    group: (nodes) => digestOf(view, nodes),
  });
  return parent.page ? rows : [...rows, ...folder.gaps.map(gapRow)];
}

function folderRow(view: View, top: FolderNode): Row {
  const folder = innermost(top);
  const { run } = view.snapshot;
  const isResults = top.path === top.name && isResultsFolder(top.name);
  const isCurrent = run !== undefined && (folder.name === run || folder.entries.has(`${run}/`));
  const isShown = (isResults || isCurrent) && folder.entries.size <= SHOWN_ENTRIES;
  return {
    address: { kind: "folder", path: top.path },
    label: top.name + folder.path.slice(top.path.length),
    details: [folder.path],
    // Where an icon theme has no folders, VS Code would otherwise indent the rows beside it unevenly.
    icon: "symbol-folder",
    children: isShown ? "shown" : "folded",
    ...digestOf(view, folder.entries.values()),
  };
}

/** A chain of folders that hold nothing else is one row, as in the Explorer. The results keep a row of their own. */
function innermost(folder: FolderNode): FolderNode {
  const [only] = folder.entries.values();
  const standsAlone = isResultsFolder(folder.path) || folder.entries.size > 1 || folder.gaps.length > 0;
  return only && isFolder(only) && !standsAlone ? innermost(only) : folder;
}

/** What a folded row tells of all that is under it. */
function digestOf(view: View, nodes: Iterable<TreeNode>): Pick<Row, "facts" | "mark"> {
  const { files, partial, corrupt, changed } = totalsOf(nodes);
  if (files === 0) return { facts: ["not written yet"], mark: "absent" };
  const facts = [countOf(files, "file")];
  if (partial > 0) facts.unshift(`${partial} partial`);
  if (corrupt > 0) facts.unshift(`${corrupt} unreadable`);
  return { facts, mark: corrupt > 0 ? "warning" : partial > 0 ? "partial" : changeMark({ at: changed }, view) };
}

function gapRow({ path, summary, message }: Gap): Row {
  return {
    address: { kind: "notice", name: `${path}: ${summary}` },
    label: path === "" ? summary : path.slice(path.lastIndexOf("/") + 1),
    facts: path === "" ? [] : [summary],
    details: [message],
    icon: "warning",
    mark: "warning",
  };
}
