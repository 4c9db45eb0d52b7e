import { isObject } from "../../../runtime/typescript/json-value.js";
import type { Problem } from "../../../runtime/typescript/problem.js";
import { compileSchema } from "../../../runtime/typescript/schema-validator.js";
import type { Source } from "../step.js";

const BY_TYPE = ["type", "title", "description", "default", "examples", "$comment"];
const BY_KEYS = [...BY_TYPE, "properties", "required", "additionalProperties"];

/**
 * Gives the first problem of an event's payload. Events with one source have the same keys and types, so once one of
 * them has fitted, only the members of which the schema asks more are decoded.
 */
export function payloadCheck(
  schema: unknown,
  defs: Parameters<typeof compileSchema>[1],
): (source: Source) => Problem | undefined {
  const validate = compileSchema(schema, defs);
  if (
    !isObject(schema) ||
    !hasOnly(schema, BY_KEYS) ||
    isObject(schema.additionalProperties) ||
    !asksOnlyType({ type: schema.type })
  ) {
    return (source) => validate(source.payload())[0];
  }
  const members = Object.entries((schema.properties ?? {}) as Record<string, unknown>)
    .filter(([, member]) => !asksOnlyType(member))
    .map(([key, member]) => ({ key, validate: compileSchema(member, defs) }));
  const fitted = new WeakSet<Source>();

  return (source) => {
    const { member } = source;
    let fits = member !== undefined && fitted.has(source);
    for (let index = 0; fits && index < members.length; index++) {
      const value = member!(members[index]!.key);
      fits = value === undefined || members[index]!.validate(value).length === 0;
    }
    const problem = fits ? undefined : validate(source.payload())[0];
    if (!fits && !problem && member) fitted.add(source);
    return problem;
  };
}

function hasOnly(schema: object, keywords: string[]): boolean {
  return Object.keys(schema).every((keyword) => keywords.includes(keyword));
}

function asksOnlyType(schema: unknown): boolean {
  return !isObject(schema) || (hasOnly(schema, BY_TYPE) && ![schema.type].flat().includes("integer"));
}
