import { type JsonPath, nearestNode, parseJsonTree } from "../../base/json-tree.js";
import { visibleText } from "../../base/visible-text.js";
import { printValue } from "../edits/print-draft.js";
import { indentationAt, lineStart } from "../edits/source.js";

const WIDTH = 100;

export interface Comment {
  path: JsonPath;
  text: string;
}

/** A value as JSON, with each comment above the line on which the value at its path begins. */
export function commentedText(value: unknown, comments: readonly Comment[]): string {
  const json = `${printValue(value)}\n`;
  const { root } = parseJsonTree(json, false);
  const placed = comments
    .map(({ path, text }) => ({ text, at: root ? lineStart(json, nearestNode(root, path).node.offset) : 0 }))
    .sort((a, b) => a.at - b.at);

  let result = "";
  let position = 0;
  for (const { text, at } of placed) {
    const prefix = `${indentationAt(json, at)}//`;
    result += json.slice(position, at) + wrapped(visibleText(text), prefix);
    position = at;
  }
  return result + json.slice(position);
}

function wrapped(text: string, prefix: string): string {
  let done = "";
  let line = prefix;
  for (const word of text.split(" ")) {
    if (line !== prefix && line.length + 1 + word.length > WIDTH) [done, line] = [`${done}${line}\n`, prefix];
    line += ` ${word}`;
  }
  return `${done}${line}\n`;
}
