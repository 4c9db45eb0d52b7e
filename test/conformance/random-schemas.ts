// Seeded schemas of the subset, each with values that are made to fit its outline and values that are not.
import fc from "fast-check";

export const SEED = 3;

export const DEFINITIONS = {
  Json: {
    anyOf: [
      { type: ["integer", "string", "null"] },
      { type: "array", items: { $ref: "#/$defs/Json" } },
      { type: "object", additionalProperties: { $ref: "#/$defs/Json" } },
    ],
  },
  "a node": { type: "object", properties: { class: { $ref: "#/$defs/a%20node" }, a: { type: ["integer", "null"] } } },
  None: { type: "null" },
};

const KEYS = ["a", "class", "class_", "my-piece", "my_piece", "2fast", "résumé", "_private", "model_config", "copy"];
const key = fc.constantFrom(...KEYS, "json", "list", "Json", "self", "");
const number = fc.constantFrom(-1, 0, 0.25, 1, 2, 2.5, 1e-7, 2 ** 53 - 1);
const text = fc.constantFrom("", "1", "a", "true", "é😀", "a\n");
const scalar = fc.oneof(number, text, fc.boolean(), fc.constant(null));
const objectOf = <T>(value: fc.Arbitrary<T>) => fc.dictionary(key, value, { maxKeys: 4, noNullPrototype: true });
const { anything } = fc.letrec((tie) => ({
  anything: fc.oneof({ maxDepth: 2 }, scalar, fc.array(tie("anything"), { maxLength: 3 }), objectOf(tie("anything"))),
}));

const some = (keywords: Record<string, fc.Arbitrary<unknown>>, ...requiredKeys: string[]) =>
  fc.record(keywords, { requiredKeys, noNullPrototype: true });
const typed = (type: string) => fc.constantFrom<unknown>(type, type, [type, "null"], ["boolean", type]);
const count = fc.nat(3);
const bound = fc.constantFrom(-1, 0, 1e-7, 1, 2.5);

const { schema } = fc.letrec<any>((tie) => {
  const inner = tie("schema");
  const branches = fc.array(inner, { minLength: 1, maxLength: 3 });
  const leaf = fc.oneof(
    some({ type: typed("string"), minLength: count, maxLength: fc.constant(2), pattern: fc.constant("^.*$") }),
    some({ type: typed("integer"), minimum: bound, multipleOf: fc.constantFrom(2, 0.5) }, "type"),
    some({ type: typed("number"), maximum: bound, exclusiveMinimum: bound, exclusiveMaximum: fc.constant(2.5) }),
    some({ enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 4 }) }, "enum"),
    some({ const: anything }, "const"),
    some({ $ref: fc.constantFrom("#/$defs/Json", "#/$defs/a%20node", "#/$defs/None") }, "$ref"),
    fc.boolean(),
  );
  const required = fc.uniqueArray(key, { maxLength: 1 });
  const object = some({ type: typed("object"), properties: objectOf(inner), required }, "properties");
  const map = some({ additionalProperties: inner, propertyNames: leaf, minProperties: count, maxProperties: count });
  const array = some({ type: typed("array"), items: inner, uniqueItems: fc.boolean(), maxItems: count }, "items");
  const tuple = some({ type: typed("array"), prefixItems: branches, items: inner, minItems: count }, "prefixItems");
  const combined = fc.oneof(
    ...["anyOf", "oneOf", "allOf"].map((keyword) => some({ [keyword]: branches }, keyword)),
    some({ not: inner }, "not"),
  );
  const both = (one, other) => fc.tuple(one, other).map((parts) => Object.assign({}, ...parts));
  const kinds = [object, object, both(object, map), map, array, tuple, combined, combined, both(object, combined)];
  return { schema: fc.oneof({ maxDepth: 3 }, { weight: 2, arbitrary: leaf }, ...kinds) };
});

/** Follows the schema's outline and ignores its limits, so that values fall on both sides of them. */
function near(schema: any): fc.Arbitrary<unknown> {
  if (typeof schema === "boolean" || schema.$ref) return anything;
  if ("const" in schema || schema.enum) return fc.constantFrom(...(schema.enum ?? [schema.const]), true, 1);
  const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  const options: fc.Arbitrary<unknown>[] = branches?.map(near) ?? [];
  if (schema.properties) {
    const members = Object.entries(schema.properties).map(([name, each]) => [name, near(each)]);
    const unknown = fc.oneof(fc.constant({}), objectOf(scalar));
    options.push(fc.tuple(unknown, some(Object.fromEntries(members))).map((parts) => Object.assign({}, ...parts)));
  }
  if (schema.additionalProperties) options.push(objectOf(near(schema.additionalProperties)));
  if (schema.items) options.push(fc.array(near(schema.items), { maxLength: 3 }));
  if (schema.prefixItems) options.push(fc.tuple(...schema.prefixItems.map(near)));
  return options.length > 0
    ? fc.oneof(...options)
    : fc.oneof(scalar, [schema.type].flat().includes("string") ? text : number);
}

export function schemasWithValues(count: number): [schema: unknown, values: unknown[]][] {
  return fc.sample(schema, { seed: SEED, numRuns: count }).map((each, index) => {
    const value = fc.oneof({ weight: 4, arbitrary: near(each) }, anything);
    return [each, fc.sample(value, { seed: SEED + index, numRuns: 16 })];
  });
}

/** The pieces `p0`, `p1` and so on, which the agent `a` owns. */
export function piecesFor(schemas: unknown[]): object {
  const piece = (index: number) => ({ file: `p${index}.json`, writers: ["a"], concurrency: "single-writer" });
  return Object.fromEntries(schemas.map((schema, index) => [`p${index}`, { ...piece(index), schema }]));
}
