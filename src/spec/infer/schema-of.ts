import type { JsonSchema } from "../definition.js";
import { addSample, emptyShape, mergedShape, type Shape, type ValueType } from "./shape-of.js";

/** `17`, `task-17`, `2026-03-01`, a UUID or a hash, a URL or a path. */
const NAME_THAT_IS_DATA = /^\d+$|^[a-z]+[-_:]\d+$|^\d{4}-\d\d-\d\d|^(?=.*\d)[\da-f-]{8,}$|\//i;
const TYPES: ValueType[] = ["object", "array", "string", "integer", "number", "boolean", "null"];

/**
 * A schema that accepts every sample, and values like them. A field is required if every sample has it.
 * Nothing is ruled out that a sample merely lacks: there are no enums, bounds or closed objects.
 */
export function schemaOfSamples(values: readonly unknown[]): JsonSchema {
  const shape = emptyShape();
  for (const value of values) addSample(shape, value);
  return schemaOfShape(shape);
}

/** With `partly`, other values exist that were not seen, so no field is required and any number may have a fraction. */
export function schemaOfShape(shape: Shape, partly = false): Record<string, unknown> {
  const seen = new Set(shape.types.keys());
  if ((partly || seen.has("number")) && seen.delete("integer")) seen.add("number");
  const types = TYPES.filter((type) => seen.has(type));
  // A null says that there may be no value, and nothing about the value when there is one.
  if (types.every((type) => type === "null")) return {};

  return {
    type: types.length === 1 ? types[0] : types,
    ...(!partly && shape.dateTimes === shape.types.get("string") && { format: "date-time" }),
    ...objectKeywords(shape, partly),
    ...(shape.items && { items: schemaOfShape(shape.items, partly) }),
  };
}

/** Whether the names in an object are data, such as ids, and not fields. */
export function isTable({ table, fields }: Shape): boolean {
  return table !== undefined || (fields.size > 0 && [...fields.keys()].every((name) => NAME_THAT_IS_DATA.test(name)));
}

function objectKeywords(shape: Shape, partly: boolean): Record<string, unknown> {
  if (isTable(shape)) {
    return { additionalProperties: schemaOfShape(shape.table ?? mergedShape(shape.fields.values()), partly) };
  }
  const fields = [...shape.fields];
  const required = partly ? [] : fields.filter(([, field]) => field.count === shape.types.get("object"));
  return {
    ...(required.length > 0 && { required: required.map(([name]) => name) }),
    ...(fields.length > 0 && {
      properties: Object.fromEntries(fields.map(([name, field]) => [name, schemaOfShape(field, partly)])),
    }),
  };
}
