import { likelyName } from "../base/likely-name.js";
import { definitionName } from "../runtime/typescript/json-schema.js";
import { getOwn, isObject } from "../runtime/typescript/json-value.js";
import { plainJsonProblem } from "../runtime/typescript/plain-json.js";
import { type Path, type Problem, problemText } from "../runtime/typescript/problem.js";
import { patternFault } from "./portable-pattern.js";

type Definitions = Record<string, unknown>;

/** What a keyword takes: schemas in one of three shapes, or a value for which `fault` finds nothing to say. */
type Takes = "schema" | "schemas" | "named schemas" | ((value: unknown, keyword: string) => string | undefined);

export const JSON_TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];

const mustBe = (what: string, holds: (value: unknown) => boolean) => (value: unknown, keyword: string) =>
  holds(value) ? undefined : `"${keyword}" must be ${what}.`;

const anything = () => undefined;
const text = mustBe("a string", (value) => typeof value === "string");
const flag = mustBe("true or false", (value) => typeof value === "boolean");
const number = mustBe("a number", Number.isFinite);
const count = mustBe("a whole number, 0 or more", (value) => Number.isInteger(value) && (value as number) >= 0);

const KEYWORDS: Record<string, Takes> = {
  $ref: text,
  type: typeFault,
  enum: (value) =>
    Array.isArray(value) && value.length > 0 ? literalFault(value) : `"enum" must be a list of at least one value.`,
  const: literalFault,
  properties: "named schemas",
  required: mustBe(
    "a list of property names, on the object that has them",
    (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
  ),
  additionalProperties: "schema",
  propertyNames: "schema",
  minProperties: count,
  maxProperties: count,
  items: "schema",
  prefixItems: "schemas",
  minItems: count,
  maxItems: count,
  uniqueItems: flag,
  minLength: count,
  maxLength: count,
  pattern: (value, keyword) => (typeof value === "string" ? patternFault(value) : text(value, keyword)),
  minimum: number,
  maximum: number,
  exclusiveMinimum: number,
  exclusiveMaximum: number,
  multipleOf: mustBe("a number above 0", (value) => Number.isFinite(value) && (value as number) > 0),
  anyOf: "schemas",
  oneOf: "schemas",
  allOf: "schemas",
  not: "schema",

  // Annotations, which validation ignores. pydantic writes `discriminator` beside a `oneOf` that already says it all.
  title: text,
  description: text,
  default: anything,
  examples: mustBe("a list", Array.isArray),
  format: text,
  deprecated: flag,
  readOnly: flag,
  writeOnly: flag,
  contentEncoding: text,
  contentMediaType: text,
  discriminator: anything,
  $comment: text,
  $schema: text,
};

export const SUBSET_KEYWORDS = Object.keys(KEYWORDS);

const MOVE_DEFINITIONS = `Move its entries to the spec's own "$defs", and refer to them as "#/$defs/NAME".`;
const USE_ALTERNATIVES = `List the cases under "anyOf" or "oneOf".`;

/** Keywords of JSON Schema and its dialects that the subset leaves out, with what to do without them. */
const ADVICE: Record<string, string> = {
  $defs: MOVE_DEFINITIONS,
  definitions: MOVE_DEFINITIONS,
  $id: "Remove it.",
  $anchor: MOVE_DEFINITIONS,
  $dynamicRef: `Use "$ref".`,
  $dynamicAnchor: MOVE_DEFINITIONS,
  if: USE_ALTERNATIVES,
  then: USE_ALTERNATIVES,
  else: USE_ALTERNATIVES,
  dependencies: USE_ALTERNATIVES,
  dependentRequired: USE_ALTERNATIVES,
  dependentSchemas: USE_ALTERNATIVES,
  patternProperties: `Use "propertyNames" with "additionalProperties".`,
  unevaluatedProperties: `Use "additionalProperties".`,
  unevaluatedItems: `Use "items".`,
  additionalItems: `Use "prefixItems" with "items".`,
  contains: `Use "items", or check it in the agent.`,
  minContains: "Check it in the agent.",
  maxContains: "Check it in the agent.",
  nullable: `Add "null" to "type", as in ["string", "null"].`,
};

const MAX_SCHEMA_DEPTH = 64;

/**
 * Everything in a schema that the accessors cannot enforce, each with its path inside the schema.
 * References are checked but not followed: call this for each of `defs` too.
 */
export function subsetProblems(schema: unknown, defs: Definitions): Problem[] {
  const problems: Problem[] = [];
  const report = (path: Path, message: string | undefined) => message && problems.push({ path, message });

  function visit(node: unknown, path: Path, depth: number): unknown {
    if (typeof node === "boolean") return;
    if (!isObject(node)) return report(path, notASchema(node, path));
    if (depth > MAX_SCHEMA_DEPTH) return report(path, `A schema may be nested ${MAX_SCHEMA_DEPTH} levels at most.`);

    for (const [keyword, value] of Object.entries(node)) {
      const here = [...path, keyword];
      const takes = getOwn(KEYWORDS, keyword);
      if (takes === undefined) report(here, unknownKeyword(keyword));
      else if (typeof takes === "function") report(here, takes(value, keyword));
      else if (takes === "schema") visit(value, here, depth + 1);
      else if (takes === "schemas") {
        if (!Array.isArray(value) || value.length === 0) report(here, `"${keyword}" must list at least one schema.`);
        else value.forEach((each, index) => visit(each, [...here, index], depth + 1));
      } else if (!isObject(value)) report(here, `"${keyword}" must be an object with a schema for each name.`);
      else for (const [name, each] of Object.entries(value)) visit(each, [...here, name], depth + 1);
    }
    if (typeof node.$ref === "string") report([...path, "$ref"], referenceFault(node.$ref, defs));
  }

  visit(schema, [], 0);
  return problems;
}

function notASchema(value: unknown, path: Path): string {
  if (Array.isArray(value) && path.at(-1) === "items")
    return `"items" takes one schema. For a tuple, use "prefixItems".`;
  const example = typeof value === "string" && JSON_TYPES.includes(value) ? value : "string";
  return `A schema must be an object such as { "type": "${example}" }, or true or false.`;
}

function unknownKeyword(keyword: string): string | undefined {
  if (keyword.startsWith("x-")) return undefined;
  const advice = getOwn(ADVICE, keyword) ?? suggestion(keyword, SUBSET_KEYWORDS);
  return `The schema keyword ${JSON.stringify(keyword)} is not supported. ${advice}`.trim();
}

function suggestion(name: string, known: string[]): string {
  const likely = likelyName(name, known);
  return likely === undefined ? "" : `Did you mean ${JSON.stringify(likely)}?`;
}

function typeFault(value: unknown): string | undefined {
  const types: unknown[] = Array.isArray(value) ? value : [value];
  if (types.length === 0) return `"type" must name at least one type.`;
  const wrong = types.find((type) => !JSON_TYPES.includes(type as string));
  if (wrong === undefined) return undefined;
  const hint = typeof wrong === "string" && suggestion(wrong, JSON_TYPES);
  return `${JSON.stringify(wrong)} is not a type. ${hint || `Use one of: ${JSON_TYPES.map((type) => `"${type}"`).join(", ")}.`}`;
}

function literalFault(value: unknown): string | undefined {
  const problem = plainJsonProblem(value);
  return problem && `No piece can hold this: ${problemText(problem)}.`;
}

function referenceFault(ref: string, defs: Definitions): string | undefined {
  const name = definitionName(ref);
  if (name === undefined) {
    const never = ref.startsWith("#") ? "" : " Files and URLs are never read.";
    return `The "$ref" ${JSON.stringify(ref)} is not supported: it must be "#/$defs/NAME".${never}`;
  }
  if (!Object.hasOwn(defs, name)) {
    return `The spec's "$defs" has no ${JSON.stringify(name)}. ${suggestion(name, Object.keys(defs))}`.trim();
  }
  if (!leadsBackTo(name, defs)) return undefined;
  return `${JSON.stringify(name)} refers to itself without entering a property or an item, so checking it would never end.`;
}

/** Whether a definition is applied again to the very value that it is checking. */
function leadsBackTo(name: string, defs: Definitions): boolean {
  const pending = [defs[name]];
  const seen = new Set<string>();
  while (pending.length > 0) {
    const schema = pending.pop();
    if (!isObject(schema)) continue;
    for (const applied of [schema.allOf, schema.anyOf, schema.oneOf, schema.not].flat()) pending.push(applied);
    const target = typeof schema.$ref === "string" ? definitionName(schema.$ref) : undefined;
    if (target === name) return true;
    if (target === undefined || seen.has(target)) continue;
    seen.add(target);
    pending.push(getOwn(defs, target));
  }
  return false;
}
