import fc from "fast-check";
import { expect, test } from "vitest";
import { readSamples } from "../../src/spec/design/samples.js";
import { fieldRenameEdits, withField, withKind, withoutField } from "../../src/spec/design/schema-changes.js";
import { type Kind, kindOf, KINDS, otherKeywords } from "../../src/spec/design/schema-kind.js";
import { editsToSet } from "../../src/spec/design/value-edits.js";
import { editedText } from "../../src/spec/edits/spec-edit.js";
import { parseSpec } from "../../src/spec/parse.js";

const read = (text: string): any => parseSpec(text, "").written;
const set = (text: string, path: (string | number)[], value: unknown) =>
  editedText(text, editsToSet(read(text), path, value));

test.each([
  [undefined, "anything"],
  [true, "anything"],
  [false, "custom"],
  [{ type: ["string", "null"] }, "text"],
  [{ type: ["string", "number"] }, "custom"],
  [{ type: "null" }, "custom"],
  [{ type: "string", enum: ["a"] }, "choice"],
  [{ enum: ["a", 1] }, "custom"],
  [{ properties: {} }, "group"],
  [{ type: "object", additionalProperties: { type: "number" } }, "map"],
  [{ anyOf: [true] }, "custom"],
  [{ $ref: "#/$defs/A" }, "shared"],
  [{ $ref: "other.json" }, "custom"],
])("%j is shown as %s", (schema, kind) => expect(kindOf(schema)).toBe(kind));

test("no change of kind loses a keyword that the builder does not show", () => {
  const hidden = { title: "T", examples: [1], default: 1, prefixItems: [true], propertyNames: { minLength: 1 } };
  const kinds = (Object.keys(KINDS) as Kind[]).filter((kind) => kind !== "custom");
  for (const from of kinds) {
    const schema = { ...withKind({}, from, "A"), ...hidden, description: "kept too" };
    expect(otherKeywords(schema)).toEqual(Object.keys(hidden));
    for (const to of kinds) {
      const changed = withKind(schema, to, "A");
      expect([kindOf(changed), changed]).toMatchObject([to, { ...hidden, description: "kept too" }]);
    }
  }
});

test("a number keeps its limits and its null when it becomes a whole number", () => {
  expect(withKind({ type: ["number", "null"], minimum: 1 }, "integer")).toEqual({
    type: ["integer", "null"],
    minimum: 1,
  });
});

test("fields are added, renamed and removed with the comments around them kept", () => {
  let text = `{ "s": {
  "required": ["a", "b"], // needed
  "properties": {
    // about a
    "a": { "type": "string", "examples": ["x"] },
    "b": true
  }
} }`;
  text = set(text, ["s"], withField(read(text).s, "__proto__"));
  text = editedText(text, fieldRenameEdits(read(text).s, ["s"], "a", "constructor"));
  text = set(text, ["s"], withoutField(read(text).s, "b"));
  expect(JSON.stringify(read(text).s)).toBe(
    '{"required":["constructor","__proto__"],"properties":{"constructor":{"type":"string","examples":["x"]},"__proto__":{"type":"string"}}}',
  );
  expect(text).toMatch(/\/\/ needed[^]*\/\/ about a\n\s*"constructor"/);
});

test("setting any value over any other gives that value", () => {
  const leaf = fc.constantFrom(1, 2, "a", null, true);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie("value"), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom("a", "b", "toString"), tie("value"), { noNullPrototype: true }),
    ),
  }));
  const property = fc.property(value, value, (before, after) => {
    const text = JSON.stringify({ v: before }, null, 2);
    expect(read(set(text, ["v"], after)).v).toEqual(after);
    expect(read(set(text, ["v", "x", "y"], after)).v.x.y).toEqual(after);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['\uFEFF{\r\n  "a": 1, // note\r\n}', { values: [{ a: 1 }] }],
  ['{"a":1}\n\n{"b":2}\n', { values: [{ a: 1 }, { b: 2 }] }],
  ['{"a":1}\n{"b":', { values: [], fault: "Line 2: A value is expected here." }],
  ['{\n"a": 1\n"b": 2 }', { values: [], fault: "Line 3: A comma is missing before this." }],
  [" ", { values: [], fault: "Paste a value first." }],
])("the pasted sample %j", (text, result) => expect(readSamples(text)).toEqual(result));
