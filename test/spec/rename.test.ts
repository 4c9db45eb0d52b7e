import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { removeEdits, renameEdits } from "../../src/spec/edits/rename.js";
import { editedText } from "../../src/spec/edits/spec-edit.js";
import { parseSpec } from "../../src/spec/parse.js";
import { specWith } from "./marked.js";

const text = readFileSync(packagePath("examples", "blog-autopilot", "state-spec.json"), "utf8");
const { written } = parseSpec(text, "spec");

test("an agent is renamed in every list, and nothing else changes", () => {
  expect(editedText(text, renameEdits(written, ["agents", "editor"], "critic"))).toBe(
    text.replaceAll('"editor"', '"critic"'),
  );
});

test("a piece keeps its file and key, so its stored value stays", () => {
  const renamed = editedText(text, renameEdits(written, ["state", "outline"], "plan"));
  expect(renamed).toBe(text.replace('"outline": {', '"plan": {'));
});

test("a definition is renamed in every reference, its own too, and not in literals", () => {
  const tree = specWith(
    `"a": { "file": "a.json", "concurrency": "read-only", "schema": { "anyOf": [{ "$ref": "#/$defs/Tree" }, { "const": { "$ref": "#/$defs/Tree" } }] } }`,
    `"$defs": { "Tree": { "items": { "$ref": "#/$defs/Tree" } } }`,
  );
  const renamed = editedText(tree, renameEdits(parseSpec(tree, "spec").written, ["$defs", "Tree"], "a/b 100%"));
  expect(parseSpec(renamed, "spec").findings).toEqual([]);
  expect(renamed.match(/"#[^"]*"/g)).toEqual(['"#/$defs/a~1b 100%25"', '"#/$defs/Tree"', '"#/$defs/a~1b 100%25"']);
});

test.each(["writer", "*", "", "__proto__"])("an agent cannot be renamed to %j", (name) => {
  expect(() => renameEdits(written, ["agents", "editor"], name)).toThrow(/name/);
});

test("a removed agent leaves every list", () => {
  const removed = editedText(text, removeEdits(written, ["agents", "editor"]));
  expect(removed).not.toContain('"editor"');
  expect(parseSpec(removed, "spec").spec.state.reviews.writers).toEqual(["researcher"]);
});

test("a definition that is in use is not removed", () => {
  expect(() => removeEdits(written, ["$defs", "Step"])).toThrow('"Step" is used by "progress"');
});
