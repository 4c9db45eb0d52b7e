import type { JsonPath } from "../../base/json-tree.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { definitionName } from "../../runtime/typescript/json-schema.js";
import { valueAt } from "../../spec/problem.js";

/** The part of a spec that describes one place in a value. */
export interface SchemaPlace {
  /** The place's own schema, or the nearest above it that could be told. */
  path: JsonPath;
  exact: boolean;
  /** The schema of the object or list that holds the place. */
  owner?: JsonPath;
  /** The way there, with `null` for each step that is an index or a name in a table. */
  steps: (string | null)[];
}

/** Follows a path in a value through the schema at `start` in the spec. */
export function schemaPlace(spec: unknown, start: JsonPath, valuePath: JsonPath): SchemaPlace {
  const place: SchemaPlace = { path: behindReferences(spec, start), exact: true, steps: [] };
  for (const step of valuePath) {
    const ways =
      typeof step === "number" ? [["prefixItems", step], ["items"]] : [["properties", step], ["additionalProperties"]];
    const way = place.exact ? ways.find((each) => isObject(valueAt(spec, [...place.path, ...each]))) : undefined;
    place.owner = place.exact ? place.path : undefined;
    place.steps.push(typeof step === "number" || way?.[0] === "additionalProperties" ? null : step);
    place.exact = way !== undefined;
    if (way) place.path = behindReferences(spec, [...place.path, ...way]);
  }
  return place;
}

/** A valid spec has no loop of references. */
function behindReferences(spec: unknown, path: JsonPath): JsonPath {
  const reference = valueAt(spec, [...path, "$ref"]);
  const name = typeof reference === "string" ? definitionName(reference) : undefined;
  return name === undefined ? path : behindReferences(spec, ["$defs", name]);
}
