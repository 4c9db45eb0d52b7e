import { isStateFile } from "../folder-names.js";
import type { FileState, FleetSnapshot, Gap, PromisedPiece } from "../state/snapshot.js";

/** A path that holds a file, or is promised one. */
export interface FileNode {
  name: string;
  path: string;
  file?: FileState;
  promised: PromisedPiece[];
}

export interface FolderNode {
  name: string;
  path: string;
  entries: Map<string, TreeNode>;
  gaps: Gap[];
  sorted?: TreeNode[];
}

export type TreeNode = FileNode | FolderNode;

/** What lies under some nodes, at any depth. */
export interface Totals {
  files: number;
  partial: number;
  corrupt: number;
  /** When the latest change was seen. */
  changed: number;
}

const trees = new WeakMap<FleetSnapshot, FolderNode>();
const byName = new Intl.Collator("en", { numeric: true }).compare;

export function isFolder(node: TreeNode): node is FolderNode {
  return "entries" in node;
}

/** The snapshot's files and promised pieces, arranged in folders. */
function treeOf(snapshot: FleetSnapshot): FolderNode {
  const known = trees.get(snapshot);
  if (known) return known;
  const root: FolderNode = { name: "", path: "", entries: new Map(), gaps: [] };
  const folders = new Map([["", root]]);

  const folderAt = (path: string): FolderNode => {
    let folder = folders.get(path);
    if (!folder) {
      const [parent, name] = split(path);
      folder = { name, path, entries: new Map(), gaps: [] };
      folders.set(path, folder);
      folderAt(parent).entries.set(`${name}/`, folder);
    }
    return folder;
  };
  const fileAt = (path: string): FileNode => {
    const [parent, name] = split(path);
    const { entries } = folderAt(parent);
    const node = (entries.get(name) as FileNode | undefined) ?? { name, path, promised: [] };
    entries.set(name, node);
    return node;
  };

  for (const file of snapshot.files) fileAt(file.path).file = file;
  for (const piece of snapshot.promised) fileAt(piece.path).promised.push(piece);
  for (const gap of snapshot.gaps) folderAt(split(gap.path)[0]).gaps.push(gap);
  trees.set(snapshot, root);
  return root;
}

export function folderNode(snapshot: FleetSnapshot, path: string): FolderNode | undefined {
  let folder: FolderNode | undefined = treeOf(snapshot);
  for (const name of path ? path.split("/") : []) folder = folder?.entries.get(`${name}/`) as FolderNode | undefined;
  return folder;
}

export function fileNode(snapshot: FleetSnapshot, path: string): FileNode | undefined {
  const [parent, name] = split(path);
  return folderNode(snapshot, parent)?.entries.get(name) as FileNode | undefined;
}

/** In the root the state files lead, and then the results. Elsewhere it is folders and then files, as in the Explorer. */
export function entriesOf(folder: FolderNode): TreeNode[] {
  const rank = (node: TreeNode): number => {
    if (folder.path !== "") return isFolder(node) ? 0 : 1;
    if (isFolder(node)) return node.name === "results" ? 1 : 2;
    return isStateFile(node.name) ? 0 : 3;
  };
  folder.sorted ??= [...folder.entries.values()].sort((a, b) => rank(a) - rank(b) || byName(a.name, b.name));
  return folder.sorted;
}

export function totalsOf(
  nodes: Iterable<TreeNode>,
  totals: Totals = { files: 0, partial: 0, corrupt: 0, changed: 0 },
): Totals {
  for (const node of nodes) {
    if (isFolder(node)) {
      totalsOf(node.entries.values(), totals);
    } else if (node.file) {
      totals.files++;
      if (node.file.write?.partial) totals.partial++;
      if (node.file.content?.fault?.kind === "corrupt") totals.corrupt++;
      totals.changed = Math.max(totals.changed, node.file.change?.at ?? 0);
    }
  }
  return totals;
}

function split(path: string): [parent: string, name: string] {
  const slash = path.lastIndexOf("/");
  return [path.slice(0, Math.max(slash, 0)), path.slice(slash + 1)];
}
