import type { JsonPath } from "../../base/json-tree.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { likelyName } from "../../base/likely-name.js";
import { definitionName } from "../../runtime/typescript/json-schema.js";
import type { Spec } from "../definition.js";
import type { SpecEdit } from "../edits/spec-edit.js";
import {
  error,
  type Fix,
  type Offer,
  type Problem,
  quote,
  removeFix,
  renameFix,
  type RuleContext,
  setFix,
  valueAt,
} from "../problem.js";
import { JSON_TYPES, SUBSET_KEYWORDS, subsetProblems } from "../schema-subset.js";
import { definitionsOf, referenceTo, schemasIn, subschemas } from "../schemas-in.js";

/** What other languages call JSON's types. */
const TYPE_ALIASES = new Map(
  Object.entries({
    str: "string",
    text: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
  }),
);

export function* unsupportedSchema(_spec: Spec, { written }: RuleContext): Iterable<Problem> {
  const defs = definitionsOf(written);
  for (const outer of schemasIn(written)) {
    // Anything else is not a schema at all, which is reported with the spec's other fields.
    const problems = isObject(outer.schema) ? subsetProblems(outer.schema, defs) : [];
    if (problems.length === 0) continue;
    const owners = new Set<unknown>([...subschemas(outer)].map(({ schema }) => schema));
    for (const problem of problems) {
      const path = [...outer.path, ...problem.path];
      const owner = valueAt(written, path.slice(0, -1));
      const keyword = String(path.at(-1));
      const isKeyword = owners.has(owner);
      const unknown = isKeyword && !SUBSET_KEYWORDS.includes(keyword);
      const fixes = unknown ? keywordFixes(path, written) : [valueFix(path, isKeyword ? keyword : "", written)];
      yield { ...error("unsupported-schema", path, problem.message, ...fixes), atKey: unknown };
    }
  }
}

function keywordFixes(path: JsonPath, written: unknown): Offer[] {
  const keyword = String(path.at(-1));
  const beside = (name: string): JsonPath => path.with(-1, name);
  if (keyword === "$defs") return [hoistFix(path, written)];

  const type = valueAt(written, beside("type"));
  if (keyword === "nullable" && valueAt(written, path) === true && typeof type === "string") {
    const edits: SpecEdit[] = [
      { op: "set", path: beside("type"), value: [type, "null"] },
      { op: "remove", path },
    ];
    return [{ title: 'Add "null" to "type"', edits }];
  }
  const likely = likelyName(keyword, SUBSET_KEYWORDS);
  const fits = likely && subsetProblems({ [likely]: valueAt(written, path) }, definitionsOf(written)).length === 0;
  return [fits && valueAt(written, beside(likely)) === undefined && renameFix(path, likely), removeFix(path)];
}

/** pydantic and zod put `$defs` inside the schema, and its references already have the form that a spec uses. */
function hoistFix(path: JsonPath, written: unknown): Fix | undefined {
  const inner = valueAt(written, path);
  const defs = definitionsOf(written);
  if (!isObject(inner) || Object.keys(inner).some((name) => Object.hasOwn(defs, name))) return undefined;
  const moves = Object.entries(inner).map(([name, value]): SpecEdit => ({ op: "set", path: ["$defs", name], value }));
  return { title: `Move them to the spec's "$defs"`, edits: [...moves, { op: "remove", path }] };
}

function valueFix(path: JsonPath, keyword: string, written: unknown): Offer {
  const value = valueAt(written, path);
  if (keyword === "items" && Array.isArray(value)) {
    return valueAt(written, path.with(-1, "prefixItems")) === undefined && renameFix(path, "prefixItems");
  }
  if (typeof value !== "string") return undefined;
  if (keyword === "$ref") {
    const name = definitionName(value) ?? value.split("/").at(-1) ?? "";
    const likely = likelyName(name, Object.keys(definitionsOf(written)));
    return likely && referenceTo(likely) !== value && setFix(path, referenceTo(likely));
  }
  const type = TYPE_ALIASES.get(value.toLowerCase()) ?? likelyName(value, JSON_TYPES);
  if (keyword === "type") return type && setFix(path, type);
  if (keyword === "required") return setFix(path, [value]);
  const takesSchema = keyword === "" || keyword === "items" || keyword === "additionalProperties";
  return takesSchema && type && setFix(path, { type }, `Change to { "type": ${quote(type)} }`);
}
