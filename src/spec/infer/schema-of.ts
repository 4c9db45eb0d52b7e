import { isRecord } from "../../base/json-tree.js";
import type { JsonSchema } from "../definition.js";

/** Below this a schema accepts anything. It keeps a draft readable, and inside the limit on a schema's depth. */
const MAX_DEPTH = 12;
/** An object with more names than this is taken for a table whose names are data. */
const MAX_FIELDS = 60;
const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
/** `17`, `task-17`, `2026-03-01`, a UUID or a hash, a URL or a path. */
const NAME_THAT_IS_DATA = /^\d+$|^[a-z]+[-_:]\d+$|^\d{4}-\d\d-\d\d|^(?=.*\d)[\da-f-]{8,}$|\//i;

const TYPES = ["object", "array", "string", "integer", "number", "boolean", "null"] as const;

/**
 * A schema that accepts every sample, and values like them. A field is required if every sample has it.
 * Nothing is ruled out that a sample merely lacks: there are no enums, bounds or closed objects.
 */
export function schemaOfSamples(values: readonly unknown[]): JsonSchema {
  return schemaAt(values, 0);
}

function schemaAt(values: readonly unknown[], depth: number): Record<string, unknown> {
  if (values.length === 0 || depth > MAX_DEPTH) return {};
  const seen = new Set(values.map(typeOf));
  if (seen.has("number")) seen.delete("integer");
  const types = TYPES.filter((type) => seen.has(type));
  // A null says that there may be no value, and nothing about the value when there is one.
  if (types.length === 1 && seen.has("null")) return {};

  const texts = values.filter((value) => typeof value === "string");
  const items = values.filter((value) => Array.isArray(value)).flat();
  return {
    type: types.length === 1 ? types[0] : types,
    ...(texts.length > 0 && texts.every((text) => DATE_TIME.test(text)) && { format: "date-time" }),
    ...objectKeywords(values.filter(isRecord), depth),
    ...(items.length > 0 && { items: schemaAt(items, depth + 1) }),
  };
}

function objectKeywords(objects: Record<string, unknown>[], depth: number): Record<string, unknown> {
  const fields = new Map<string, unknown[]>();
  for (const [name, value] of objects.flatMap(Object.entries)) {
    const samples = fields.get(name);
    if (samples) samples.push(value);
    else fields.set(name, [value]);
  }
  const names = [...fields.keys()];
  if (names.length === 0) return {};
  if (names.length > MAX_FIELDS || names.every((name) => NAME_THAT_IS_DATA.test(name))) {
    return { additionalProperties: schemaAt([...fields.values()].flat(), depth + 1) };
  }
  const required = names.filter((name) => fields.get(name)?.length === objects.length);
  const properties = Object.fromEntries([...fields].map(([name, samples]) => [name, schemaAt(samples, depth + 1)]));
  return required.length > 0 ? { required, properties } : { properties };
}

function typeOf(value: unknown): (typeof TYPES)[number] {
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "number";
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "boolean";
  if (Array.isArray(value)) return "array";
  return isRecord(value) ? "object" : "null";
}
