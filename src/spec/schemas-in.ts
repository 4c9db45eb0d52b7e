import type { JsonPath } from "../base/json-tree.js";
import { isObject } from "../runtime/typescript/json-value.js";
import { definitionName } from "../runtime/typescript/json-schema.js";
import { placesIn } from "./places.js";
import { valueAt } from "./problem.js";
import { subsetProblems } from "./schema-subset.js";

export interface PlacedSchema {
  path: JsonPath;
  schema: unknown;
}

const SINGLE = ["items", "additionalProperties", "propertyNames", "not"];
const LISTED = ["prefixItems", "anyOf", "oneOf", "allOf"];

/** The entries of the object at `path`, or none if something else is there. */
export function entriesAt(root: unknown, path: JsonPath): [string, unknown][] {
  const section = valueAt(root, path);
  return isObject(section) ? Object.entries(section) : [];
}

/** The outermost schemas of a spec, parsed or as written: of pieces, events, sections and `$defs`. */
export function schemasIn(spec: unknown): PlacedSchema[] {
  return placesIn(spec, "schema").map(({ path, value }) => ({ path, schema: value }));
}

/** A schema and all the schemas inside it. Literals, such as those of `const`, are not entered; nor is a `$ref`. */
export function* subschemas({
  path,
  schema,
}: PlacedSchema): Iterable<{ path: JsonPath; schema: Record<string, unknown> }> {
  if (!isObject(schema)) return;
  yield { path, schema };
  const inner: JsonPath[] = [
    ...entriesAt(schema, ["properties"]).map(([name]) => ["properties", name]),
    ...SINGLE.map((keyword) => [keyword]),
    ...LISTED.flatMap((keyword) => {
      const list = schema[keyword];
      return Array.isArray(list) ? list.map((_each, index) => [keyword, index]) : [];
    }),
  ];
  for (const steps of inner) yield* subschemas({ path: [...path, ...steps], schema: valueAt(schema, steps) });
}

/** The `$ref` that points at one of the spec's `$defs`. */
export function referenceTo(name: string): string {
  return `#/$defs/${name.replaceAll("~", "~0").replaceAll("/", "~1").replaceAll("%", "%25")}`;
}

export function definitionsOf(spec: unknown): Record<string, unknown> {
  const defs = valueAt(spec, ["$defs"]);
  return isObject(defs) ? defs : {};
}

/** The names of the definitions that a schema mentions itself. */
export function referencesOf(schema: unknown): string[] {
  return [...subschemas({ path: [], schema })].flatMap(({ schema: { $ref } }) =>
    typeof $ref === "string" ? (definitionName($ref) ?? []) : [],
  );
}

/** For each definition, those that mention it. */
export function usersOf(defs: Record<string, unknown>): Map<string, string[]> {
  const users = new Map(Object.keys(defs).map((name): [string, string[]] => [name, []]));
  for (const [name, schema] of Object.entries(defs))
    for (const used of referencesOf(schema)) users.get(used)?.push(name);
  return users;
}

/** Returns a test of whether a schema, with all that it refers to, is in the subset. Only then can it check a value. */
export function enforceable(defs: Record<string, unknown>): (schema: unknown) => boolean {
  const users = usersOf(defs);
  const broken = new Set(Object.keys(defs).filter((name) => subsetProblems(defs[name], defs).length > 0));
  for (const name of broken) for (const user of users.get(name) ?? []) broken.add(user);

  return (schema) =>
    subsetProblems(schema, defs).length === 0 && !referencesOf(schema).some((name) => broken.has(name));
}
