import { isObject } from "../../runtime/typescript/json-value.js";

/** Below this anything is accepted. It keeps a draft readable, and inside the limit on a schema's depth. */
const MAX_DEPTH = 12;
/** An object with more names than this is taken for a table whose names are data. */
const MAX_FIELDS = 60;
const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

export type ValueType = "object" | "array" | "string" | "integer" | "number" | "boolean" | "null";

/** What all the values seen at one place have been. It grows with their variety, and not with their number. */
export interface Shape {
  count: number;
  types: Map<ValueType, number>;
  dateTimes: number;
  fields: Map<string, Shape>;
  /** Takes the place of `fields` once there are too many. */
  table?: Shape;
  items?: Shape;
}

export function emptyShape(): Shape {
  return { count: 0, types: new Map(), dateTimes: 0, fields: new Map() };
}

export function addSample(shape: Shape, value: unknown, depth = 0): void {
  shape.count++;
  if (depth > MAX_DEPTH) return;
  const type = typeOf(value);
  shape.types.set(type, (shape.types.get(type) ?? 0) + 1);
  if (typeof value === "string" && DATE_TIME.test(value)) shape.dateTimes++;
  if (Array.isArray(value)) for (const item of value) addSample((shape.items ??= emptyShape()), item, depth + 1);
  if (isObject(value)) for (const name of Object.keys(value)) addSample(fieldOf(shape, name), value[name], depth + 1);
}

/** The shape of all the values of these shapes together. */
export function mergedShape(shapes: Iterable<Shape>): Shape {
  const merged = emptyShape();
  for (const shape of shapes) mergeInto(merged, shape);
  return merged;
}

function typeOf(value: unknown): ValueType {
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "number";
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "boolean";
  if (Array.isArray(value)) return "array";
  return isObject(value) ? "object" : "null";
}

function fieldOf(shape: Shape, name: string): Shape {
  const known = shape.table ?? shape.fields.get(name);
  if (known) return known;
  if (shape.fields.size >= MAX_FIELDS) return tableOf(shape);
  const field = emptyShape();
  shape.fields.set(name, field);
  return field;
}

function tableOf(shape: Shape): Shape {
  shape.table ??= mergedShape(shape.fields.values());
  shape.fields.clear();
  return shape.table;
}

function mergeInto(target: Shape, source: Shape): void {
  target.count += source.count;
  target.dateTimes += source.dateTimes;
  for (const [type, count] of source.types) target.types.set(type, (target.types.get(type) ?? 0) + count);
  if (source.items) mergeInto((target.items ??= emptyShape()), source.items);
  if (source.table) mergeInto(tableOf(target), source.table);
  for (const [name, field] of source.fields) mergeInto(fieldOf(target, name), field);
}
