import { expect, test } from "vitest";
import { previewCode } from "../../src/codegen/preview/preview.js";
import { parseSpec } from "../../src/spec/parse.js";

test("a preview's variables keep their pieces' digits, and all differ", () => {
  const names = ["notes_2", "notes_1", "notes2", "2fast", "日本"];
  const state = Object.fromEntries(names.map((name, at) => [name, { file: `${at}.json`, concurrency: "read-only" }]));
  const { spec } = parseSpec(JSON.stringify({ specVersion: 1, name: "t", agents: { a: {} }, state }), "spec");
  expect(previewCode(spec, "a", "typescript").match(/(?<=const )\w+/g)).toEqual([
    "notes2Value",
    "notes1Value",
    "notes22Value",
    "piece2FastValue",
    "pieceValue",
  ]);
});
