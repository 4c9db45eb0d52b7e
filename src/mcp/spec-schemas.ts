// From the spec's schemas to those in a tool's listing, which must stand on their own.
import type { Tool } from "@modelcontextprotocol/server";
import { definitionName } from "../runtime/typescript/json-schema.js";
import { getOwn, isObject } from "../runtime/typescript/json-value.js";

/** Definitions that use one another twice over would double in size at each level. */
const MAX_INLINED = 200;
const SINGLE = ["items", "additionalProperties", "propertyNames", "not"];
const LISTED = ["prefixItems", "anyOf", "oneOf", "allOf"];
const ANNOTATIONS = ["description", "title", "default", "examples"];

type Schema = Record<string, unknown>;

/**
 * Puts the spec's schemas in the places of some arguments. Many clients follow no `$ref`, so each is replaced by its
 * definition. Only one that contains itself stays a reference, into the tool's own `$defs`.
 */
export function withSpecSchemas(
  input: Tool["inputSchema"],
  schemas: Record<string, unknown>,
  definitions: Record<string, unknown>,
): Tool["inputSchema"] {
  const kept = new Set<string>();
  let inlined = 0;

  function resolved(schema: unknown, within: readonly string[]): Schema {
    if (!isObject(schema)) return schema === false ? { not: {} } : {};
    const { $ref, ...rest } = schema;
    const own = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, part(key, value, within)]));
    // VS Code's chat refuses a tool with a list that does not say what its items are.
    if ([own.type].flat().includes("array")) own.items ??= {};
    const name = typeof $ref === "string" ? definitionName($ref) : undefined;
    if (name === undefined) return own;
    if (within.includes(name) || ++inlined > MAX_INLINED) {
      kept.add(name);
      return { $ref, ...own };
    }
    const target = resolved(getOwn(definitions, name), [...within, name]);
    if (Object.keys(own).every((key) => ANNOTATIONS.includes(key))) return { ...target, ...own };
    return { ...own, allOf: [target, ...((own.allOf as unknown[] | undefined) ?? [])] };
  }

  function part(keyword: string, value: unknown, within: readonly string[]): unknown {
    if (keyword === "properties" && isObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, resolved(each, within)]));
    }
    if (LISTED.includes(keyword) && Array.isArray(value)) return value.map((each) => resolved(each, within));
    return SINGLE.includes(keyword) && isObject(value) ? resolved(value, within) : value;
  }

  const properties = { ...input.properties } as Record<string, Schema>;
  for (const [name, schema] of Object.entries(schemas)) {
    if (schema !== undefined && name in properties) properties[name] = { ...properties[name], ...resolved(schema, []) };
  }
  // A set's iteration also visits what is added during it.
  const $defs: [string, Schema][] = [];
  for (const name of kept) $defs.push([name, resolved(getOwn(definitions, name), [...kept])]);
  return { ...input, properties, ...($defs.length > 0 && { $defs: Object.fromEntries($defs) }) } as Tool["inputSchema"];
}
