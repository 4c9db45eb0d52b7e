import { getOwn, isObject } from "../../runtime/typescript/json-value.js";
import { MAX_PROBLEMS } from "../../runtime/typescript/limits.js";
import type { Problem } from "../../runtime/typescript/problem.js";
import { compileSchema, type Validator } from "../../runtime/typescript/schema-validator.js";
import { resolved } from "../../spec/fields-of.js";

export type Checker = (value: unknown, schema: unknown) => readonly Problem[];

/**
 * Returns a function that gives all that is wrong with a value. The accessors' validator stops at a few problems,
 * which is too few to count by, so where it stops this asks it about each part.
 */
export function schemaChecker(defs: Record<string, unknown>): Checker {
  const validators = new Map<unknown, Validator>();

  return function check(value, schema = true): readonly Problem[] {
    const validate = validators.get(schema) ?? compileSchema(schema, defs);
    validators.set(schema, validate);
    const found = validate(value);
    if (found.length < MAX_PROBLEMS || typeof value !== "object" || value === null) return found;

    const { items, properties, additionalProperties, ...outer } = resolved(schema, defs);
    const fields = isObject(properties) ? properties : {};
    const closed = additionalProperties === false;
    const outline = {
      ...outer,
      properties: Object.fromEntries(Object.keys(fields).map((name) => [name, true])),
      additionalProperties: !closed,
    };
    const prefixed = Array.isArray(outer.prefixItems) ? outer.prefixItems.length : 0;
    const parts: [string | number, unknown, unknown][] = Array.isArray(value)
      ? value.map((item, index) => [index, item, index < prefixed ? true : items])
      : Object.entries(value).map(([name, field]) => [
          name,
          field,
          getOwn(fields, name) ?? (closed || additionalProperties),
        ]);
    return [
      ...compileSchema(outline, defs)(value),
      ...parts.flatMap(([step, part, partSchema]) =>
        check(part, partSchema).map(({ path, message }) => ({ path: [step, ...path], message })),
      ),
    ];
  };
}
