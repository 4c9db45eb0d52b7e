import type { Node } from "jsonc-parser";
import { type JsonPath, propertiesOf, valueOf } from "../base/json-tree.js";
import { isUnsafeInteger, UNSAFE_INTEGER } from "../runtime/typescript/plain-json.js";
import { error, type Fix, type Problem, quote } from "./problem.js";

/** What parsing loses, so that no rule over values could see it: the first of two equal keys, and a number's digits. */
export function* textProblems(node: Node, text: string, path: JsonPath = []): Iterable<[Problem, Node]> {
  if (node.type === "number" && path[0] === "state" && path[2] === "initial" && isRounded(node, text)) {
    yield [error("initial-invalid", path, `This ${UNSAFE_INTEGER}.`), node];
  }
  for (const [index, item] of node.type === "array" ? (node.children ?? []).entries() : []) {
    yield* textProblems(item, text, [...path, index]);
  }

  const properties = propertiesOf(node);
  const last = new Map(properties.map(({ name, value }) => [name, value]));
  const seen = new Set<string>();
  for (const { name, key, value } of properties) {
    const here = [...path, name];
    if (seen.has(name)) {
      const message = `${quote(name)} stands twice in this object, so the earlier one would be lost. Rename or remove one.`;
      const fixes = last.get(name) === value ? duplicateFixes(here, value, last) : [];
      yield [{ ...error("duplicate-key", here, message, ...fixes), atKey: true }, key];
    }
    seen.add(name);
    yield* textProblems(value, text, here);
  }
}

/** As a value, a whole number this large passes for a float, so only its digits show that some were lost. */
function isRounded({ value, offset, length }: Node, text: string): boolean {
  const number = Number(value);
  const passes = Number.isFinite(number) && !Number.isSafeInteger(number) && !isUnsafeInteger(number);
  return passes && /^-?\d+$/.test(text.slice(offset, offset + length));
}

function duplicateFixes(path: JsonPath, value: Node, siblings: ReadonlyMap<string, Node>): Fix[] {
  const keepLast: Fix = {
    title: "Keep only this one",
    edits: [
      { op: "remove", path },
      { op: "set", path, value: valueOf(value) },
    ],
  };
  const inSection = ["agents", "state", "memory", "$defs", "types", "fields", "properties"].includes(
    String(path.at(-2)),
  );
  const name = `${path.at(-1)}2`;
  if (!inSection || siblings.has(name)) return [keepLast];
  return [{ title: `Rename this one to ${quote(name)}`, edits: [{ op: "rename", path, name }] }, keepLast];
}
