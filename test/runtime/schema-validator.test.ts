import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { problemText } from "../../src/runtime/typescript/problem.js";
import { compileSchema, valueProblems } from "../../src/runtime/typescript/schema-validator.js";
import { subsetProblems } from "../../src/spec/schema-subset.js";

// Small pools, so that random values often meet random schemas.
const key = fc.constantFrom("a", "b", "c", "é", "a b");
const number = fc.constantFrom(-2, -1, 0, 0.5, 1, 1.5, 2, 3, 10);
const size = fc.nat(3);
const scalar = fc.oneof(number, fc.constantFrom(null, true, false, "", "a", "1", "ab", "a\n", "😀", "😀😀", "\ud800"));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const type = fc.constantFrom("null", "boolean", "integer", "number", "string", "array", "object");

const { schema } = fc.letrec<any>((tie) => {
  const inner = tie("schema");
  const several = fc.array(inner, { minLength: 1, maxLength: 3 });
  const keywordsOf = (keywords) =>
    Object.entries(keywords).map(([name, each]: any) => fc.tuple(fc.constant(name), each));
  const flat = keywordsOf({
    type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
    enum: fc.uniqueArray(value, { minLength: 1, maxLength: 3, selector: (each) => JSON.stringify(each) }),
    const: value,
    required: fc.uniqueArray(key, { maxLength: 2 }),
    uniqueItems: fc.boolean(),
    pattern: fc.constantFrom("^a", "a$", "^.$", "\\d", "^[a-b]*$"),
    multipleOf: fc.constantFrom(0.5, 1, 2),
    $ref: fc.constantFrom("#/$defs/Tree", "#/$defs/a~1b"),
    ...Object.fromEntries(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"].map((name) => [name, number])),
    ...Object.fromEntries(
      ["Length", "Items", "Properties"].flatMap((what) => [`min${what}`, `max${what}`].map((name) => [name, size])),
    ),
  });
  const nested = keywordsOf({
    properties: fc.dictionary(key, inner, { maxKeys: 3, noNullPrototype: true }),
    ...{ additionalProperties: inner, propertyNames: inner, items: inner, not: inner },
    ...{ prefixItems: several, anyOf: several, oneOf: several, allOf: several },
  });
  const objectOf = (keywords) => fc.array(fc.oneof(...keywords), { maxLength: 3 }).map(Object.fromEntries as any);
  return {
    schema: fc.oneof({ maxDepth: 3 }, objectOf(flat), fc.boolean(), objectOf([...flat, ...nested]), objectOf(nested)),
  };
});

const defs = {
  Tree: { anyOf: [{ type: "number" }, { type: "array", items: { $ref: "#/$defs/Tree" } }] },
  "a/b": { type: ["string", "object"] },
};

const texts = (value, schema, defs = {}) => valueProblems(value, schema, defs).map(problemText);

test("random schemas of the subset accept exactly the values that Ajv accepts", () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false, allErrors: true });
  const verdicts = { true: 0, false: 0 };
  fc.assert(
    fc.property(schema, fc.array(value, { minLength: 30, maxLength: 30 }), (schema, values) => {
      expect(subsetProblems(schema, defs)).toEqual([]);
      const theirs = ajv.compile({ allOf: [schema], $defs: defs });
      const ours = compileSchema(schema, defs);
      for (const value of values) {
        const fits = ours(value).length === 0;
        verdicts[`${fits}`]++;
        if (fits !== theirs(value))
          throw new Error(`Only Ajv ${fits ? "refuses" : "accepts"} ${JSON.stringify(value)}`);
      }
    }),
    { seed: 2020, numRuns: 1500 },
  );
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(10_000);
});

describe("problems", () => {
  test("name the place and what is wanted, and never the value", () => {
    const finding = { type: "object", required: ["source"], properties: { confidence: { maximum: 1 } } };
    const schema = { properties: { findings: { items: finding }, token: { type: "integer" } } };
    expect(texts({ findings: [{ confidence: 7 }], token: "hunter2" }, schema)).toEqual([
      "findings[0].source is required",
      "findings[0].confidence must be at most 1",
      "token must be an integer, not a string",
    ]);
  });

  test("of an optional object are those inside it", () => {
    const schema = { anyOf: [{ type: "object", required: ["id"] }, { type: "null" }] };
    expect(texts({}, schema)).toEqual(["id is required"]);
  });

  test("treat the keys of Object.prototype as ordinary ones", () => {
    const schema = JSON.parse(
      `{"required": ["toString"], "properties": {"__proto__": {"type": "string"}, "constructor": false}}`,
    );
    expect(texts(JSON.parse(`{"__proto__": 1}`), schema)).toEqual([
      "toString is required",
      "__proto__ must be a string, not a number",
    ]);
  });

  test("of multipleOf follow the decimals as written", () => {
    expect([19.99, 0.07, 1e21, 0.075].map((price) => texts(price, { multipleOf: 0.01 }).length)).toEqual([0, 0, 0, 1]);
  });

  test("of a deep recursive union are found without trying every path", () => {
    const branch = (kind) => ({ properties: { child: { $ref: "#/$defs/Node" }, kind: { const: kind } } });
    let tree: any = { kind: "neither" };
    for (let depth = 0; depth < 100; depth++) tree = { child: tree, kind: "b" };
    expect(texts(tree, { $ref: "#/$defs/Node" }, { Node: { oneOf: [branch("a"), branch("b")] } })).toHaveLength(1);
  });

  const cycle: any[] = [];
  cycle.push(cycle, cycle);
  test.each([
    [undefined, "is undefined"],
    [{ a: [undefined] }, "a[0] is undefined"],
    [new Array(2), "[0] is undefined"],
    [{ at: new Date() }, "at is an instance of Date"],
    [new Map(), "the value is an instance of Map"],
    [[NaN], "[0] is NaN"],
    [-Infinity, "is -Infinity"],
    [1n, "is a bigint"],
    [2 ** 53 + 2, "Store it as a string"],
    [cycle, "the value is nested more than 128 levels deep"],
    [new Array(100).fill("x".repeat(1 << 20)), "the value is larger than the limit of 16 MiB"],
  ])("include what JSON cannot hold: case %#", (value, text) => {
    expect(texts(value, true)).toEqual([expect.stringContaining(text)]);
  });
});

describe("the subset", () => {
  test("takes what zod emits", () => {
    const emitted = z.toJSONSchema(
      z.object({
        id: z.uuid(),
        mail: z.email().nullable(),
        at: z.iso.datetime(),
        pair: z.tuple([z.int(), z.literal("x")]),
        scores: z.record(z.string(), z.number().positive()).default({}),
      }),
    );
    expect(subsetProblems(emitted, {})).toEqual([]);
  });

  const loop = { Loop: { anyOf: [{ $ref: "#/$defs/Loop" }] }, Step: true };
  test.each([
    [{ properties: { a: { minLenght: 1 } } }, ["properties", "a", "minLenght"], 'Did you mean "minLength"?'],
    [{ if: {} }, ["if"], '"if" is not supported'],
    [{ tsType: "any" }, ["tsType"], '"tsType" is not supported'],
    [{ constructor: 1 }, ["constructor"], "is not supported"],
    [{ type: "strng" }, ["type"], 'Did you mean "string"?'],
    [{ required: true }, ["required"], "must be a list"],
    [{ items: [{}] }, ["items"], "prefixItems"],
    [{ anyOf: [true, "integer"] }, ["anyOf", 1], '{ "type": "integer" }'],
    [{ multipleOf: 0 }, ["multipleOf"], "above 0"],
    [{ $ref: "other.json" }, ["$ref"], "never read"],
    [{ $ref: "#/$defs/Stpe" }, ["$ref"], 'Did you mean "Step"?'],
    [{ $ref: "#/$defs/toString" }, ["$ref"], "has no"],
    [{ $ref: "#/$defs/Loop" }, ["$ref"], "never end"],
    [{ pattern: "\\p{L}" }, ["pattern"], "Unicode property"],
    [{ pattern: "(?P<x>a)" }, ["pattern"], "Named groups"],
    [{ pattern: "(?i)a" }, ["pattern"], "Inline flags"],
    [{ pattern: "(a" }, ["pattern"], "not a regular expression"],
  ])("refuses %j by name", (schema, path, message) => {
    expect(subsetProblems(schema, loop)).toEqual([{ path, message: expect.stringContaining(message) }]);
  });
});

test("a long alternative is cut between characters, where Python cuts it", () => {
  const [{ message }] = valueProblems(1, { anyOf: [{ const: "😀".repeat(400) }, false] });
  expect(message).toContain(`(1) must be "${"😀".repeat(291)}; (2)`);
});
