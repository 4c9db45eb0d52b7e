import * as z from "zod";
import type { JsonPath } from "../base/json-tree.js";
import { isObject } from "../runtime/typescript/json-value.js";

export const EVERY_AGENT = "*";

export type JsonSchema = boolean | Record<string, unknown>;

/** What a value is to the rules and to renaming, wherever in the spec it stands. */
export type Role = "agent" | "agent-or-all" | "mention" | "schema";

/** Unlike zod's own metadata, it stays out of the emitted schema. Copies made by `describe` inherit their role. */
export const roles = z.registry<{ role: Role; owner?: JsonPath }>();

/** The schema is kept as given. `emitted-schema.ts` puts the keywords' documentation behind the reference. */
export function jsonSchema(description: string): z.ZodCustom<JsonSchema, JsonSchema> {
  return z
    .custom<JsonSchema>((value) => typeof value === "boolean" || isObject(value), {
      error: 'must be a JSON Schema, such as { "type": "string" }',
    })
    .meta({ description, allOf: [{ $ref: "#/definitions/schema" }] })
    .register(roles, { role: "schema" });
}

/** An enum in which each value has its own explanation, for completion and for forms. */
export function choice<const Value extends string>(meanings: Record<Value, string>): z.ZodEnum<{ [V in Value]: V }> {
  return z.enum(Object.keys(meanings) as Value[]).meta({ enumDescriptions: Object.values(meanings) });
}

export const text = z.string().min(1);
export const milliseconds = z.number().positive().max(86_400_000);
/** Exactly one of the spec's agents. */
export const agentName = z.string().min(1).register(roles, { role: "agent" });
/** One of the spec's agents, or `*`. */
const agentOrAll = z.string().min(1).register(roles, { role: "agent-or-all" });
export const agentNames = z.array(agentOrAll);

/** One of the keys of the part of the spec at `owner`. Renaming that key renames this too. */
export function nameIn(...owner: string[]): z.ZodString {
  return z.string().min(1).register(roles, { role: "mention", owner });
}

export const pieceName = nameIn("state");

export const lifetime = choice({
  persistent: "It keeps its value from run to run.",
  run: "Each new run starts it afresh. The old value stays in history.",
});
