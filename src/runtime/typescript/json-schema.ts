export type JsonType = "null" | "boolean" | "integer" | "number" | "string" | "array" | "object";

/** The subset of JSON Schema 2020-12 that a spec may use. */
export type Schema = boolean | SchemaObject;

export interface SchemaObject {
  $ref?: string;
  type?: JsonType | JsonType[];
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  propertyNames?: Schema;
  minProperties?: number;
  maxProperties?: number;
  items?: Schema;
  prefixItems?: Schema[];
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  not?: Schema;
  description?: string;
  /** Annotations, which validation ignores. */
  [annotation: string]: unknown;
}

/** The `X` of `#/$defs/X`, unescaped. Undefined for any other kind of reference. */
export function definitionName(ref: string): string | undefined {
  try {
    const name = /^#\/\$defs\/([^/]*)$/.exec(decodeURIComponent(ref))?.[1];
    return name?.replaceAll("~1", "/").replaceAll("~0", "~");
  } catch {
    return undefined;
  }
}
