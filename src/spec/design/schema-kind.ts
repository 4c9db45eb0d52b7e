import { isObject } from "../../runtime/typescript/json-value.js";
import { definitionName } from "../../runtime/typescript/json-schema.js";

/** A schema's keywords. The schema `true`, like none at all, has none. */
export type Keywords = Record<string, unknown>;

interface KindFacts {
  /** What to call it, for someone who does not know JSON Schema. */
  label: string;
  /** The keywords that make a schema of this kind. */
  start: Keywords;
  /** The keywords, each with a plain value, that narrow it. */
  limits: readonly string[];
}

const NUMBER_LIMITS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const OBJECT_LIMITS = ["minProperties", "maxProperties"];

export const KINDS = {
  text: { label: "Text", start: { type: "string" }, limits: ["minLength", "maxLength", "pattern", "format"] },
  number: { label: "Number", start: { type: "number" }, limits: NUMBER_LIMITS },
  integer: { label: "Whole number", start: { type: "integer" }, limits: NUMBER_LIMITS },
  boolean: { label: "True or false", start: { type: "boolean" }, limits: [] },
  choice: { label: "Choice", start: { enum: [] }, limits: [] },
  group: { label: "Group of fields", start: { type: "object" }, limits: OBJECT_LIMITS },
  list: {
    label: "List",
    start: { type: "array", items: { type: "string" } },
    limits: ["minItems", "maxItems", "uniqueItems"],
  },
  map: {
    label: "Map of names",
    start: { type: "object", additionalProperties: { type: "string" } },
    limits: OBJECT_LIMITS,
  },
  anything: { label: "Anything", start: {}, limits: [] },
  shared: { label: "Shared schema", start: {}, limits: [] },
  custom: { label: "Custom", start: {}, limits: [] },
} satisfies Record<string, KindFacts>;

export type Kind = keyof typeof KINDS;

/** The keywords, beside `limits`, through which the builder shows each kind. */
const STRUCTURE: Partial<Record<Kind, string[]>> = {
  choice: ["enum"],
  group: ["properties", "required"],
  list: ["items"],
  map: ["additionalProperties"],
  shared: ["$ref"],
};
const KIND_OF_TYPE = new Map<unknown, Kind>([
  ["string", "text"],
  ["number", "number"],
  ["integer", "integer"],
  ["boolean", "boolean"],
  ["array", "list"],
]);

export function keywordsOf(schema: unknown): Keywords {
  return isObject(schema) ? schema : {};
}

function typesOf(schema: unknown): unknown[] {
  const { type = [] } = keywordsOf(schema);
  return [type].flat();
}

export function kindOf(schema: unknown): Kind {
  if (schema !== undefined && schema !== true && !isObject(schema)) return "custom";
  const keywords = keywordsOf(schema);
  const [type, ...moreTypes] = typesOf(schema).filter((name) => name !== "null");
  if ("$ref" in keywords) return sharedName(schema) === undefined ? "custom" : "shared";
  if ("enum" in keywords) return isTextList(keywords.enum) ? "choice" : "custom";
  if (moreTypes.length > 0) return "custom";
  if (type === "object" || (type === undefined && "properties" in keywords)) {
    const isMap = isObject(keywords.additionalProperties) && !("properties" in keywords) && !("required" in keywords);
    return isMap ? "map" : "group";
  }
  if (type !== undefined) return KIND_OF_TYPE.get(type) ?? "custom";
  return ["type", "const", "anyOf", "oneOf", "allOf", "not"].some((name) => name in keywords) ? "custom" : "anything";
}

/** The name in `$defs` that the schema refers to. */
export function sharedName(schema: unknown): string | undefined {
  const { $ref } = keywordsOf(schema);
  return typeof $ref === "string" ? definitionName($ref) : undefined;
}

export function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

export function isNullable(schema: unknown): boolean {
  return typesOf(schema).includes("null");
}

/** The keywords that belong to the schema's kind, all of which the builder shows. */
export function ownKeywords(schema: unknown): string[] {
  const kind = kindOf(schema);
  if (kind === "custom") return [];
  const closable = kind === "group" && typeof keywordsOf(schema).additionalProperties === "boolean";
  return ["type", ...(STRUCTURE[kind] ?? []), ...KINDS[kind].limits, ...(closable ? ["additionalProperties"] : [])];
}

/** The keywords that the builder has no control for. It names them, and no change made in it removes one. */
export function otherKeywords(schema: unknown): string[] {
  const shown = ["description", ...ownKeywords(schema)];
  return Object.keys(keywordsOf(schema)).filter((keyword) => !shown.includes(keyword));
}
