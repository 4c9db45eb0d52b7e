import fc from "fast-check";
import { expect, test } from "vitest";
import {
  childrenOf,
  fieldOf,
  type RecordNode,
  rootOf,
  treeLines,
  valueText,
} from "../../src/webview/log/detail/record-tree.js";

function drawn(text: string, shown = new Map<number, number>()) {
  return treeLines(text, shown).map(({ node, depth, expanded, more }) => {
    const line = more ? "…" : expanded ? `${node.key}` : `${node.key}: ${valueText(text, node)}`;
    return "  ".repeat(depth) + line;
  });
}

test("numbers stay as written, every key is a key, and the payload comes first", () => {
  const text = '{"__proto__": 1.0, "n": [9007199254740993, NaN, -1e999], "n": {}, "payload": {"s": "a\\"}\\u00e9"}}';
  expect(drawn(text)).toEqual([
    "payload",
    '  s: a"}é',
    "__proto__: 1.0",
    "n",
    "  0: 9007199254740993",
    "  1: NaN",
    "  2: -1e999",
    "n: {}",
  ]);
});

test("it reads what JSON.parse reads, however it is spaced", () => {
  const rebuild = (text: string, node: RecordNode): unknown => {
    if (node.kind === "string") return valueText(text, node);
    if (node.kind === "literal") return JSON.parse(valueText(text, node));
    const entries = childrenOf(text, node, Infinity).map((child) => [child.key, rebuild(text, child)]);
    return node.kind === "array" ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  };
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), fc.constantFrom("", " ", "\t"), (record, indent) => {
      const text = JSON.stringify(record, null, indent);
      expect(JSON.stringify(rebuild(text, rootOf(text)))).toBe(JSON.stringify(record));
    }),
  );
});

test("a huge record shows a few hundred lines, and more on request", () => {
  const text = JSON.stringify({ rows: Array.from({ length: 50_000 }, (_, n) => ({ n, tags: [n, n] })) });
  expect(drawn(text).length).toBeLessThan(400);
  expect(drawn(text).at(-1)).toBe("  …");
  const rows = childrenOf(text, rootOf(text), 1)[0]!;
  expect(drawn(text, new Map([[rows.start, 200]])).at(-2)).toMatch(/^ {2}199: /);
});

test("a value's field is named as the query names it", () => {
  const text = '{"payload":{"tokens":{"in":5}},"details":[true]}';
  expect(treeLines(text, new Map()).map(({ node }) => fieldOf(node))).toEqual([
    "payload",
    "payload.tokens",
    "payload.tokens.in",
    "payload.details",
    "payload.details.0",
  ]);
});
