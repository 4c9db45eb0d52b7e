import { findNodeAtOffset, getNodePath } from "jsonc-parser";
import { type JsonPath, keyNodeOf, parseJsonTree } from "../../base/json-tree.js";
import { definitionName } from "../../runtime/typescript/json-schema.js";
import { mentionsIn } from "../places.js";
import { valueAt } from "../problem.js";
import { isNamed } from "../rules/names.js";

export interface NameInText {
  /** Where the thing of that name is declared, such as `["agents", "writer"]`. */
  path: JsonPath;
  /** The text between the quotes. */
  offset: number;
  length: number;
}

/** The agent, piece or other named thing that the text declares or mentions at this offset. */
export function nameAt(text: string, written: unknown, offset: number): NameInText | undefined {
  const { root } = parseJsonTree(text, true);
  const node = root && findNodeAtOffset(root, offset, true);
  if (node?.type !== "string") return undefined;
  const place = getNodePath(node);
  const path = mentioned(written, place, String(node.value)) ?? (keyNodeOf(node) === node ? place : undefined);
  const isDeclared = path && isNamed(path) && valueAt(written, path) !== undefined;
  return isDeclared ? { path, offset: node.offset + 1, length: node.length - 2 } : undefined;
}

function isSamePath(a: JsonPath, b: JsonPath): boolean {
  return a.length === b.length && a.every((step, index) => step === b[index]);
}

function mentioned(written: unknown, place: JsonPath, text: string): JsonPath | undefined {
  const mention = mentionsIn(written).find(({ path, value }) => value === text && isSamePath(path, place));
  if (mention) return [...mention.owner, text];
  const name = place.at(-1) === "$ref" ? definitionName(text) : undefined;
  return name === undefined ? undefined : ["$defs", name];
}
