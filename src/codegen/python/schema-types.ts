import { definitionName, type JsonType, type Schema, type SchemaObject } from "../../runtime/typescript/json-schema.js";
import { getOwn } from "../../runtime/typescript/json-value.js";
import { valueProblems } from "../../runtime/typescript/schema-validator.js";
import type { TypeNames } from "../type-names.js";
import { ANY, type Branch, type Declarations, type ModelDeclaration, NONE, type PythonType } from "./python-type.js";

const BUILTINS = { string: "str", integer: "int", number: "float", boolean: "bool", null: "None" } as const;
const FLOAT: PythonType = { kind: "builtin", name: "float" };
const OWN_SHAPE = ["enum", "const", "properties", "additionalProperties", "items", "prefixItems"];
const ANY_SHAPE = [...OWN_SHAPE, "type", "$ref", "allOf", "anyOf", "oneOf"];
/** Models are named after the path to them, up to this length. */
const LONGEST_NAME = 60;

/** What to call a model, should the schema turn out to need one. */
interface Naming {
  hint: string;
  /** The hint is a name that has been claimed for it. */
  claimed?: boolean;
}

/** Works out the Python types of schemas. A list of schemas stands for the values that fit them all. */
export class SchemaTypes {
  readonly declarations: Declarations = new Map();
  private readonly defs: Record<string, Schema>;
  private readonly names: TypeNames;
  private readonly ids = new Map<SchemaObject, number>();
  /** By the ids of the schemas. A merge that is met again inside itself ends here. */
  private readonly merged = new Map<string, PythonType>();

  constructor(defs: Record<string, Schema>, names: TypeNames) {
    this.defs = defs;
    this.names = names;
  }

  declareDefinitions(): void {
    for (const [name, typeName] of this.names.definitions) this.declare(typeName, getOwn(this.defs, name) ?? true);
  }

  declare(name: string, schema: Schema, description?: string): void {
    if (this.declarations.has(name)) return;
    const type = this.typeOf([schema], { hint: name, claimed: true });
    const about = [description, descriptionOf([schema])];
    const model = this.declarations.get(name);
    this.declarations.set(name, model ? { ...model, about } : { kind: "alias", about, type });
  }

  /** `decided` has the unions whose branch is among `schemas` already. */
  private typeOf(schemas: Schema[], naming: Naming, decided = new Set<Schema[]>()): PythonType {
    const undecided = (part: SchemaObject): Schema[][] =>
      [part.anyOf, part.oneOf].filter((union) => union !== undefined).filter((union) => !decided.has(union));
    const shallow = this.flatten(schemas, false);
    const references = shallow.flatMap((part) => part.$ref ?? []);
    const addsShape = (part: SchemaObject): boolean => hasAny(part, OWN_SHAPE) || undecided(part).some(shapesValues);
    if (references.length === 1 && !shallow.some(addsShape)) {
      return { kind: "named", name: this.names.definitions.get(definitionName(references[0] ?? "") ?? "") ?? "" };
    }

    const parts = this.flatten(schemas, true);
    const values = parts.map((part) => (Object.hasOwn(part, "const") ? [part.const] : part.enum)).find(Boolean);
    if (values) return typeOfValues(values);
    const unions = parts.flatMap(undecided);
    const union = unions.find(shapesValues);
    if (!union) return this.ofParts(parts, naming);
    // The other unions are left out, since every combination of their branches could be a great many types.
    const branches = union.map((schema, index) => {
      const hint = `${naming.hint} ${labelOf(schema) ?? index + 1}`;
      return { schema, type: this.typeOf([...schemas, schema], { hint }, new Set([...decided, ...unions])) };
    });
    return unionOf(branches);
  }

  private ofParts(parts: SchemaObject[], naming: Naming): PythonType {
    const key = parts.map((part) => this.ids.get(part)).join();
    const known = naming.claimed ? undefined : this.merged.get(key);
    if (known) return known;
    this.merged.set(key, ANY);
    const types = jsonTypesOf(parts);
    const branches = types.map((type) => {
      const own = types.length === 1 ? naming : { hint: `${naming.hint}${naming.claimed ? ` ${type}` : ""}` };
      return { schema: { type }, type: this.ofJsonType(type, parts, own, key) };
    });
    const type = unionOf(branches);
    this.merged.set(key, type);
    return type;
  }

  private ofJsonType(type: JsonType, parts: SchemaObject[], naming: Naming, key: string): PythonType {
    if (type === "object") return this.ofObject(parts, naming, key);
    if (type !== "array") return { kind: "builtin", name: BUILTINS[type] };
    const items = parts.flatMap<Schema>((part) => (part.prefixItems ? [] : (part.items ?? [])));
    return { kind: "list", of: this.typeOf(items, { hint: `${naming.hint} item` }) };
  }

  private ofObject(parts: SchemaObject[], { hint, claimed }: Naming, mergeKey: string): PythonType {
    const required = new Set(parts.flatMap((part) => part.required ?? []));
    const keys = new Set([...parts.flatMap((part) => Object.keys(part.properties ?? {})), ...required]);
    const additional = parts.flatMap<Schema>((part) => part.additionalProperties ?? []);
    if ([...keys].some(hasHalfPair)) return { kind: "dict", of: ANY };
    if (keys.size === 0) return { kind: "dict", of: this.typeOf(additional, { hint: `${hint} value` }) };

    const name = claimed ? hint : this.names.claim(hint.slice(-LONGEST_NAME));
    this.merged.set(mergeKey, { kind: "named", name });
    const fields = [...keys].map((key) => {
      const schemas = parts.flatMap<Schema>(
        (part) => getOwn(part.properties ?? {}, key) ?? part.additionalProperties ?? [],
      );
      return {
        key,
        type: this.typeOf(schemas, { hint: `${name} ${key}` }),
        required: required.has(key),
        nullable: schemas.every((schema) => valueProblems(null, schema, this.defs).length === 0),
        description: descriptionOf(schemas),
      };
    });
    const others = this.typeOf(additional, { hint: `${name} value` });
    const model: ModelDeclaration = { kind: "model", about: [descriptionOf(parts)], fields, others };
    this.declarations.set(name, model);
    return { kind: "named", name };
  }

  /** The schemas with everything that their `allOf`, and perhaps their `$ref`, brings in: each once. */
  private flatten(schemas: Schema[], followReferences: boolean): SchemaObject[] {
    const parts = new Set<SchemaObject>();
    const visit = (schema: Schema | undefined): void => {
      if (typeof schema !== "object" || parts.has(schema)) return;
      if (!this.ids.has(schema)) this.ids.set(schema, this.ids.size);
      parts.add(schema);
      if (followReferences && schema.$ref) visit(getOwn(this.defs, definitionName(schema.$ref) ?? ""));
      schema.allOf?.forEach(visit);
    };
    schemas.forEach(visit);
    return [...parts];
  }
}

function hasAny(schema: Schema, keywords: string[]): boolean {
  return typeof schema === "object" && keywords.some((keyword) => Object.hasOwn(schema, keyword));
}

/** pydantic takes half of a surrogate pair neither as a literal nor as a key. */
function hasHalfPair(value: unknown): boolean {
  return typeof value === "string" && /\p{Cs}/u.test(value);
}

/** A union of constraints, such as "one of these keys is required", adds nothing to a type. */
function shapesValues(union: Schema[]): boolean {
  return union.some((branch) => hasAny(branch, ANY_SHAPE));
}

/** Without `type`, the keywords show which one was meant. */
function jsonTypesOf(parts: SchemaObject[]): JsonType[] {
  const lists = parts.flatMap((part) => (part.type ? [[part.type].flat()] : []));
  if (lists.length === 0) {
    const uses = (...keywords: string[]): boolean => parts.some((part) => hasAny(part, keywords));
    const types: JsonType[] = uses("properties", "required", "additionalProperties") ? ["object"] : [];
    return uses("items", "prefixItems") ? [...types, "array"] : types;
  }
  const allowed = (type: JsonType): boolean =>
    lists.every((list) => list.includes(type) || (type === "integer" && list.includes("number")));
  return [...new Set(lists.flat())].filter((type) => allowed(type) && !(type === "integer" && allowed("number")));
}

function typeOfValues(values: unknown[]): PythonType {
  const isLiteral = (value: unknown): value is string | number | boolean =>
    typeof value === "string" || typeof value === "boolean" || (Number.isSafeInteger(value) && !Object.is(value, -0));
  const literals = [...new Set(values.filter(isLiteral))];
  const others = values.filter((value) => !isLiteral(value));
  if (values.some((value) => hasHalfPair(value) || (typeof value === "object" && value !== null))) return ANY;
  const branches: Branch[] = [];
  if (literals.length > 0) branches.push({ schema: { enum: literals }, type: { kind: "literal", values: literals } });
  if (others.some((value) => value !== null)) branches.push({ schema: { type: "number" }, type: FLOAT });
  if (others.includes(null)) branches.push({ schema: { type: "null" }, type: NONE });
  return unionOf(branches);
}

function unionOf(branches: Branch[]): PythonType {
  return branches.length > 1 ? { kind: "union", branches } : (branches[0]?.type ?? ANY);
}

/** A branch's title, or the constant that tells it from the others. */
function labelOf(branch: Schema): string | undefined {
  if (typeof branch !== "object") return undefined;
  const constants = Object.values(branch.properties ?? {}).map((each) => typeof each === "object" && each.const);
  return [branch["title"], ...constants].find((label) => typeof label === "string");
}

function descriptionOf(schemas: Schema[]): string | undefined {
  return schemas.map((schema) => (typeof schema === "object" ? schema.description : undefined)).find(Boolean);
}
