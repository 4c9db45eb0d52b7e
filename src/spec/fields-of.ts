import type { JsonPath } from "../base/json-tree.js";
import { getOwn, isObject } from "../runtime/typescript/json-value.js";
import { definitionName } from "../runtime/typescript/json-schema.js";
import { entriesAt, type PlacedSchema, referencesOf, subschemas, usersOf } from "./schemas-in.js";

type Definitions = Record<string, unknown>;

/** A named field somewhere in a schema. */
export interface Field {
  name: string;
  /** Where its schema stands in the spec. */
  path: JsonPath;
  /** Its keywords, with those of the definition that it refers to. */
  schema: Record<string, unknown>;
}

/** A schema's keywords, together with those behind its `$ref`. */
export function resolved(schema: unknown, defs: Definitions): Record<string, unknown> {
  let keywords = isObject(schema) ? schema : {};
  const seen = new Set<string | undefined>([undefined]);
  while (typeof keywords.$ref === "string") {
    const { $ref, ...own } = keywords;
    const name = definitionName($ref);
    const target = seen.has(name) ? undefined : getOwn(defs, name ?? "");
    seen.add(name);
    keywords = isObject(target) ? { ...target, ...own } : own;
  }
  return keywords;
}

/** The types that a schema names, also in its alternatives. None means that it does not say. */
export function typesOf(schema: Record<string, unknown>): string[] {
  const alternatives = [schema.anyOf, schema.oneOf].flat().filter(isObject);
  return [schema, ...alternatives].flatMap(({ type }) => type).filter((type) => typeof type === "string");
}

/** The fields that stand in a schema itself, at any depth. */
export function ownFields(outer: PlacedSchema, defs: Definitions): Field[] {
  return [...subschemas(outer)].flatMap(({ path, schema }) =>
    entriesAt(schema, ["properties"]).map(([name, field]) => ({
      name,
      path: [...path, "properties", name],
      schema: resolved(field, defs),
    })),
  );
}

/** Returns a search for the first field that `fits`, in a schema or in any definition that it leads to. */
export function fieldSearch(
  defs: Definitions,
  fits: (field: Field) => boolean,
): (outer: PlacedSchema) => Field | undefined {
  const found = new Map<string, Field>();
  const users = usersOf(defs);
  for (const [name, schema] of Object.entries(defs)) {
    const field = ownFields({ path: ["$defs", name], schema }, defs).find(fits);
    if (field) found.set(name, field);
  }
  for (const [name, field] of found)
    for (const user of users.get(name) ?? []) if (!found.has(user)) found.set(user, field);

  return (outer) =>
    ownFields(outer, defs).find(fits) ?? referencesOf(outer.schema).flatMap((name) => found.get(name) ?? [])[0];
}
