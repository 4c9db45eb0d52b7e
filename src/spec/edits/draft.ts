import { createScanner, type Node } from "jsonc-parser";
import { valueOf } from "../../base/json-tree.js";
import { isObject } from "../../runtime/typescript/json-value.js";

/** A JSON text while it is edited. Only the containers on the way to a change are taken apart. */
export type Draft = Kept | Scalar | Container;

/** A value whose text stays as it is. */
export interface Kept {
  kind: "kept";
  node: Node;
}

export interface Scalar {
  kind: "scalar";
  value: unknown;
}

export interface Container {
  kind: "object" | "array";
  members: Member[];
  trailingComma: boolean;
  /** The space and comments before the closing bracket. */
  tail: string;
  /** Where it stood in the text. Without it there is no layout to keep, and the printer chooses one. */
  node?: Node;
}

/** A property or an item. Its strings are the space and comments around its parts. */
export interface Member {
  before: string;
  key?: { name: string; text: string; beforeColon: string; afterColon: string };
  value: Draft;
  beforeComma: string;
}

export function draftOf(value: unknown): Draft {
  if (Array.isArray(value)) return newContainer("array", value.map(newItem));
  if (!isObject(value)) return { kind: "scalar", value: value ?? null };
  const members = Object.entries(value).flatMap(([name, each]) => (each === undefined ? [] : newProperty(name, each)));
  return newContainer("object", members);
}

export function newContainer(kind: Container["kind"], members: Member[] = []): Container {
  return { kind, members, trailingComma: false, tail: "" };
}

export function newItem(value: unknown): Member {
  return { before: "", value: draftOf(value), beforeComma: "" };
}

export function newProperty(name: string, value: unknown): Member {
  return { ...newItem(value), key: { name, text: JSON.stringify(name), beforeColon: "", afterColon: " " } };
}

export function valueOfDraft(draft: Draft): unknown {
  if (draft.kind === "kept") return valueOf(draft.node);
  if (draft.kind === "scalar") return draft.value;
  if (draft.kind === "array") return draft.members.map((member) => valueOfDraft(member.value));
  return Object.fromEntries(draft.members.map(({ key, value }) => [key?.name ?? "", valueOfDraft(value)]));
}

/** Takes an object or a list apart, one level deep. Any other value gives nothing. */
export function containerOf(draft: Draft, text: string): Container | undefined {
  if (draft.kind === "scalar") return undefined;
  if (draft.kind !== "kept") return draft;
  const { node } = draft;
  if (node.type !== "object" && node.type !== "array") return undefined;

  const container: Container = { ...newContainer(node.type), node };
  let position = node.offset + 1;
  const spaceUpTo = (offset: number): string => {
    const [first, second] = aroundPunctuation(text.slice(position, offset));
    const previous = container.members.at(-1);
    container.trailingComma = second !== undefined;
    if (previous && second !== undefined) previous.beforeComma = first;
    return second ?? first;
  };
  for (const child of node.children ?? []) {
    container.members.push({ before: spaceUpTo(child.offset), ...partsOf(child, text), beforeComma: "" });
    position = endOf(child);
  }
  container.tail = spaceUpTo(endOf(node) - 1);
  return container;
}

export function endOf(node: Node): number {
  return node.offset + node.length;
}

function partsOf(child: Node, text: string): Pick<Member, "key" | "value"> {
  const [key, value] = child.type === "property" ? (child.children ?? []) : [];
  if (!key || !value) return { value: { kind: "kept", node: child } };
  const [beforeColon, afterColon = ""] = aroundPunctuation(text.slice(endOf(key), value.offset));
  return {
    key: { name: String(key.value), text: text.slice(key.offset, endOf(key)), beforeColon, afterColon },
    value: { kind: "kept", node: value },
  };
}

/** Splits the text between two tokens at its comma or colon, if it has one outside comments. */
function aroundPunctuation(gap: string): [string, string?] {
  const scanner = createScanner(gap, true);
  scanner.scan();
  const at = scanner.getTokenOffset();
  return at < gap.length ? [gap.slice(0, at), gap.slice(at + 1)] : [gap];
}
