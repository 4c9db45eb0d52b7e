import { endOfString } from "../../../log/records/parse-json.js";

/** A value of a record, with its place in the text. Nothing is parsed to a number, so every digit stays as written. */
export interface RecordNode {
  /** Absent for the record itself. */
  key?: string | number;
  parent?: RecordNode;
  kind: "object" | "array" | "string" | "literal";
  start: number;
  end: number;
}

/** One line of the tree: a value, or the offer to show more of a long object or array. */
export interface TreeLine {
  node: RecordNode;
  depth: number;
  expanded?: boolean;
  /** Set on the line that stands for the children of `node` that are not shown. */
  more?: boolean;
}

export const CHILDREN_AT_ONCE = 100;
const MAX_OPEN_DEPTH = 8;

/** The text must be a well-formed record. Anything before its first brace, such as a time, is passed over. */
export function rootOf(text: string): RecordNode {
  return { kind: "object", start: text.indexOf("{"), end: text.lastIndexOf("}") + 1 };
}

/** Reads only as far as it is asked to, so a record of many megabytes opens at once. */
export function childrenOf(text: string, parent: RecordNode, limit: number): RecordNode[] {
  const children: RecordNode[] = [];
  let at = skipSeparators(text, parent.start + 1);
  while (at < parent.end - 1 && children.length < limit) {
    let key: string | number = children.length;
    if (parent.kind === "object") {
      const keyEnd = endOfString(text, at);
      key = unquote(text.slice(at, keyEnd));
      at = skipSeparators(text, keyEnd);
    }
    const child = { key, parent, start: at, ...valueAt(text, at) };
    children.push(child);
    at = skipSeparators(text, child.end);
  }
  return children;
}

/** A string without its quotes and escapes, and anything else as written. */
export function valueText(text: string, node: RecordNode): string {
  const written = text.slice(node.start, node.end);
  return node.kind === "string" ? unquote(written) : written;
}

export function pathOf(node: RecordNode): (string | number)[] {
  return node.parent && node.key !== undefined ? [...pathOf(node.parent), node.key] : [];
}

/** The name by which a query or a pinned column reaches the value. */
export function fieldOf(node: RecordNode): string {
  const path = pathOf(node);
  return (path[0] === "payload" ? path : ["payload", ...path]).join(".");
}

/**
 * The lines that show. `shown` holds, by a node's start, how many of its children a person asked for, where 0 is
 * folded. Other nodes are open while the tree is still short.
 */
export function treeLines(text: string, shown: ReadonlyMap<number, number>): TreeLine[] {
  const lines: TreeLine[] = [];
  let roomToOpen = 3 * CHILDREN_AT_ONCE;
  const addChildren = (parent: RecordNode, depth: number, limit: number): void => {
    const children = childrenOf(text, parent, limit + 1);
    if (!shown.has(parent.start)) roomToOpen -= children.length;
    const listed = children.slice(0, limit);
    for (const node of depth === 0 ? listed.sort((a, b) => rankOf(a) - rankOf(b)) : listed) {
      const filled =
        (node.kind === "object" || node.kind === "array") && skipSeparators(text, node.start + 1) < node.end - 1;
      const opens = roomToOpen > 0 && depth < MAX_OPEN_DEPTH && parent.key !== "attachments";
      const count = filled ? (shown.get(node.start) ?? (opens ? CHILDREN_AT_ONCE : 0)) : 0;
      lines.push({ node, depth, expanded: filled ? count > 0 : undefined });
      if (count > 0) addChildren(node, depth + 1, count);
    }
    if (children.length > limit) lines.push({ node: parent, depth, more: true });
  };
  const root = rootOf(text);
  addChildren(root, 0, shown.get(root.start) ?? CHILDREN_AT_ONCE);
  return lines;
}

/** The row already shows the envelope, and a low panel has room for only a few lines. */
function rankOf({ key }: RecordNode): number {
  return key === "payload" ? 0 : key === "attachments" ? 1 : 2;
}

function valueAt(text: string, start: number): Pick<RecordNode, "kind" | "end"> {
  if (text[start] === '"') return { kind: "string", end: endOfString(text, start) };
  if (text[start] !== "{" && text[start] !== "[") return { kind: "literal", end: search(/[\s,}\]]/g, text, start + 1) };
  let end = start;
  let depth = 0;
  do {
    end = search(/["{}[\]]/g, text, end);
    if (text[end] === '"') end = endOfString(text, end);
    else depth += "{[".includes(text[end++] ?? "}") ? 1 : -1;
  } while (depth > 0);
  return { kind: text[start] === "{" ? "object" : "array", end };
}

function skipSeparators(text: string, from: number): number {
  return search(/[^\s,:]/g, text, from);
}

function search(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

/** Some writers leave raw control characters in strings, which `JSON.parse` refuses. */
function unquote(written: string): string {
  try {
    return JSON.parse(written) as string;
  } catch {
    return written.slice(1, -1);
  }
}
