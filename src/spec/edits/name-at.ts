import { findNodeAtOffset, getNodePath } from "jsonc-parser";
import { type JsonPath, keyNodeOf, parseJsonTree } from "../../base/json-tree.js";
import { definitionName } from "../../runtime/typescript/json-schema.js";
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
  const path = keyNodeOf(node) === node ? place : mentioned(place, String(node.value));
  const isDeclared = path && isNamed(path) && valueAt(written, path) !== undefined;
  return isDeclared ? { path, offset: node.offset + 1, length: node.length - 2 } : undefined;
}

function mentioned(place: JsonPath, text: string): JsonPath | undefined {
  if (place.length === 4 && (place[2] === "writers" || place[2] === "readers")) return ["agents", text];
  const name = place.at(-1) === "$ref" ? definitionName(text) : undefined;
  return name === undefined ? undefined : ["$defs", name];
}
