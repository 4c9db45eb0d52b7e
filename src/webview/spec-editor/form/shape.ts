import type { JsonPath } from "../../../base/json-tree.js";
import { getOwn } from "../../../runtime/typescript/json-value.js";
import { emittedSpecSchema } from "../../../spec/emitted-schema.js";

/** What the spec's own schema says about one of its fields. */
export interface Shape {
  type?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: string[];
  enumDescriptions?: string[];
  properties?: Record<string, Shape>;
  required?: string[];
  additionalProperties?: Shape | false;
  items?: Shape;
  allOf?: { $ref?: string }[];
  anyOf?: Shape[];
  definitions?: Record<string, Shape>;
}

const SPEC_SHAPE = emittedSpecSchema() as Shape;

export function shapeAt(path: JsonPath): Shape {
  return path.reduce<Shape>((shape, step) => {
    if (typeof step === "number") return shape.items ?? {};
    return getOwn(shape.properties ?? {}, step) ?? (shape.additionalProperties || {});
  }, SPEC_SHAPE);
}

/** Whether the field holds a JSON Schema of the user's. */
export function holdsSchema(shape: Shape): boolean {
  return shape.allOf?.some(({ $ref }) => $ref === "#/definitions/schema") ?? false;
}

const KEYWORD_SHAPES = Object.values(SPEC_SHAPE.definitions ?? {}).find(({ anyOf }) => anyOf)?.anyOf?.[0]?.properties;

/** What is said about a keyword of JSON Schema. */
export function keywordShape(keyword: string): Shape {
  return KEYWORD_SHAPES?.[keyword] ?? {};
}

/** `deadlineMs` gives "Deadline (ms)". */
export function labelOf(field: string | number | undefined): string {
  const words = String(field)
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/ (ms|days|megabytes)$/, " ($1)")
    .replace(/^url$/, "URL")
    .replace(/ env$/, " variable");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** The least that makes a new value of this shape. */
export function starterOf(shape: Shape): unknown {
  if (shape.enum) return shape.enum[0];
  if (holdsSchema(shape)) return { type: "string" };
  if (shape.type === "object") {
    return Object.fromEntries((shape.required ?? []).map((name) => [name, starterOf(shape.properties?.[name] ?? {})]));
  }
  return getOwn<unknown>({ array: [], boolean: false, number: 1, integer: 1 }, shape.type ?? "") ?? "";
}
