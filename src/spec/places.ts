import * as z from "zod";
import type { JsonPath } from "../base/json-tree.js";
import { getOwn, isObject } from "../runtime/typescript/json-value.js";
import { type Role, roles } from "./definition-parts.js";
import { specDefinition } from "./definition.js";

/** Somewhere in a spec that the definition gives a role. A key with no other role is a `name` of the user's choice. */
export interface Place {
  role: Role | "name";
  path: JsonPath;
  /** Whether the place is the last key of the path, and not the value under it. */
  atKey: boolean;
  value: unknown;
  /** For a mention of something other than an agent: what declares the names of its kind. */
  owner?: JsonPath | undefined;
}

/** The places with these roles in a spec, parsed or as written. A part that has the wrong shape has none. */
export function placesIn(spec: unknown, ...wanted: Place["role"][]): Place[] {
  const places: Place[] = [];

  function visit(wrapped: z.core.$ZodType, value: unknown, path: JsonPath): void {
    if (value === undefined) return;
    const definition = unwrapped(wrapped);
    const { role, owner } = roles.get(definition) ?? {};
    if (role) {
      if (wanted.includes(role)) places.push({ role, path, atKey: false, value, owner });
    } else if (definition instanceof z.ZodArray && Array.isArray(value)) {
      value.forEach((item, index) => visit(definition.element, item, [...path, index]));
    } else if (definition instanceof z.ZodRecord && isObject(value)) {
      const { role: keyRole = "name", owner: keyOwner } = roles.get(definition.keyType) ?? {};
      for (const [key, item] of Object.entries(value)) {
        if (wanted.includes(keyRole))
          places.push({ role: keyRole, path: [...path, key], atKey: true, value: key, owner: keyOwner });
        visit(definition.valueType, item, [...path, key]);
      }
    } else if (definition instanceof z.ZodObject && isObject(value)) {
      for (const [key, field] of Object.entries(definition.shape as z.core.$ZodShape))
        visit(field, getOwn(value, key), [...path, key]);
    }
  }

  visit(specDefinition, spec, []);
  return places;
}

/** A name that refers to something declared elsewhere in the spec. */
export interface Mention extends Place {
  value: string;
  /** What declares the names of its kind, such as `["agents"]`. */
  owner: JsonPath;
}

export function mentionsIn(spec: unknown): Mention[] {
  return placesIn(spec, "agent", "agent-or-all", "mention").flatMap(({ value, ...place }) =>
    typeof value === "string" ? { ...place, value, owner: place.owner ?? ["agents"] } : [],
  );
}

/** Everywhere that a spec mentions an agent, or all of them by `*`. */
export function agentMentionsIn(spec: unknown): Mention[] {
  return mentionsIn(spec).filter(({ owner }) => owner[0] === "agents");
}

/** What the definition says of the value at a path. */
export function definitionAt(path: JsonPath): z.core.$ZodType | undefined {
  let definition: z.core.$ZodType | undefined = specDefinition;
  for (const step of path) {
    if (definition instanceof z.ZodRecord) definition = definition.valueType;
    else if (definition instanceof z.ZodArray) definition = definition.element;
    else if (definition instanceof z.ZodObject) definition = getOwn(definition.shape as z.core.$ZodShape, String(step));
    else return undefined;
    definition &&= unwrapped(definition);
  }
  return definition;
}

/** Where the names are declared that the value at `path` is one of, if it is such a name. */
export function ownerOfNamesAt(path: JsonPath): JsonPath | undefined {
  const definition = definitionAt(path);
  const { role, owner } = (definition && roles.get(definition)) ?? {};
  return role === "agent" || role === "agent-or-all" ? ["agents"] : owner;
}

/** Whether the object that has the field at `path` is invalid without it. */
export function isRequired(path: JsonPath): boolean {
  const owner = definitionAt(path.slice(0, -1));
  const field = owner instanceof z.ZodObject ? getOwn(owner.shape as z.core.$ZodShape, String(path.at(-1))) : undefined;
  return field !== undefined && field._zod.optin !== "optional";
}

/** A definition less what makes it optional. */
export function unwrapped(definition: z.core.$ZodType): z.core.$ZodType {
  const wraps =
    definition instanceof z.ZodOptional ||
    definition instanceof z.ZodDefault ||
    definition instanceof z.ZodPrefault ||
    definition instanceof z.ZodNullable;
  return wraps ? unwrapped(definition.unwrap()) : definition;
}
