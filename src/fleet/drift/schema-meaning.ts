import { definitionName } from "../../runtime/typescript/json-schema.js";
import { canonicalJson, cloneJson, getOwn } from "../../runtime/typescript/json-value.js";
import { subschemas } from "../../spec/schemas-in.js";

const ANNOTATION = /^(title|description|default|examples|deprecated|\$comment|\$schema|x-.*)$/;
const UNORDERED = ["required", "enum", "type"];

/** A text that stays the same when only a schema's wording, its order or the names of its definitions change. */
export function schemaMeaning(outer: unknown, defs: Record<string, unknown>): string {
  const schemas = [cloneJson(outer === undefined || outer === true ? {} : outer)];
  const numbers = new Map<string, number>();
  for (const each of schemas) {
    for (const { schema } of subschemas({ path: [], schema: JSON.parse(canonicalJson(each)) })) {
      const name = typeof schema.$ref === "string" ? definitionName(schema.$ref) : undefined;
      if (name !== undefined && !numbers.has(name))
        numbers.set(name, schemas.push(cloneJson(getOwn(defs, name) ?? true)));
    }
    for (const { schema } of subschemas({ path: [], schema: each })) {
      for (const keyword of Object.keys(schema)) if (ANNOTATION.test(keyword)) delete schema[keyword];
      for (const keyword of UNORDERED) schema[keyword] = [schema[keyword] ?? []].flat().map(canonicalJson).sort();
      if (typeof schema.$ref === "string") schema.$ref = numbers.get(definitionName(schema.$ref) ?? "") ?? 0;
    }
  }
  return canonicalJson(schemas);
}
