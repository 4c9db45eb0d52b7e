import * as z from "zod";
import type { JsonPath } from "../../base/json-tree.js";
import { getOwn, isObject } from "../../runtime/typescript/json-value.js";
import { specDefinition } from "../definition.js";
import type { SpecEdit } from "../edits/spec-edit.js";
import { unwrapped } from "../places.js";
import { COORDINATION } from "./coordination.js";

/** A list or a table that the spec leaves to its default, such as the five statuses behind `"tasks": {}`. */
export interface LeftOut {
  path: JsonPath;
  value: unknown;
}

/** The spec as it is written, with the lists and tables that its sections leave out, so that forms can show them. */
export function withSectionDefaults(written: Record<string, unknown>): {
  filled: Record<string, unknown>;
  leftOut: LeftOut[];
} {
  const leftOut: LeftOut[] = [];

  function fill(wrapped: z.core.$ZodType, value: unknown, path: JsonPath): unknown {
    if (value === undefined) {
      const standard: unknown = wrapped instanceof z.ZodDefault ? wrapped.def.defaultValue : undefined;
      if (typeof standard !== "object" || Object.keys(standard ?? {}).length === 0) return undefined;
      leftOut.push({ path, value: standard });
      return standard;
    }
    const definition = unwrapped(wrapped);
    if (definition instanceof z.ZodArray && Array.isArray(value))
      return value.map((item, index) => fill(definition.element, item, [...path, index]));
    if (!(definition instanceof z.ZodObject) || !isObject(value)) return value;
    const fields = Object.entries(definition.shape as z.core.$ZodShape)
      .filter(([key]) => path.length > 0 || Object.hasOwn(COORDINATION, key))
      .map(([key, field]) => [key, fill(field, getOwn(value, key), [...path, key])] as const);
    return { ...value, ...Object.fromEntries(fields.filter(([, field]) => field !== undefined)) };
  }

  return { filled: fill(specDefinition, written, []) as Record<string, unknown>, leftOut };
}

/** What is written replaces the whole default, so an edit to a part of one must first write out the rest. */
export function afterSpellingOut(leftOut: readonly LeftOut[], edits: readonly SpecEdit[]): SpecEdit[] {
  const isTouched = ({ path }: LeftOut): boolean =>
    edits.some((edit) => edit.path.length > path.length && path.every((step, index) => edit.path[index] === step));
  return [...leftOut.filter(isTouched).map(({ path, value }): SpecEdit => ({ op: "set", path, value })), ...edits];
}
