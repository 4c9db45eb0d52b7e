import { compile, type JSONSchema, type Options } from "json-schema-to-typescript";
import { definitionName, type JsonType, type Schema, type SchemaObject } from "../../runtime/typescript/json-schema.js";
import { docComment, literal, propertyName } from "./source-text.js";

const OPTIONS: Partial<Options> = {
  bannerComment: "",
  format: false,
  $refOptions: { resolve: { file: false, http: false } },
};

const UNKNOWN = "unknown";

/** `export interface NAME …` or `export type NAME = …` for a schema. `definitions` has the type name of each of `$defs`. */
export async function declareType(
  name: string,
  schema: Schema,
  definitions: ReadonlyMap<string, string>,
): Promise<string> {
  const outline = new Outline(definitions);
  const source = await compile(outline.of(schema), "Declared", OPTIONS);
  return outline.fillIn(indented(source.replace("Declared", name)));
}

/**
 * Reduces a schema to the shape of its type, in the draft that json-schema-to-typescript reads. The user's names and
 * descriptions go in as numbered placeholders, so the library never has to quote them, and cannot take them for keywords.
 */
class Outline {
  private readonly definitions: ReadonlyMap<string, string>;
  private readonly texts: string[] = [];

  constructor(definitions: ReadonlyMap<string, string>) {
    this.definitions = definitions;
  }

  of(schema: Schema): JSONSchema {
    if (typeof schema === "boolean") return { tsType: schema ? UNKNOWN : "never" };
    const values = Object.hasOwn(schema, "const") ? [schema.const] : schema.enum;
    if (values)
      return combined(
        "anyOf",
        values.map((value) => ({ tsType: this.placeholder(literal(value)) })),
      );

    const types = typesOf(schema);
    const parts =
      types.length > 0
        ? [
            combined(
              "anyOf",
              types.map((type) => this.ofType(type, schema)),
            ),
          ]
        : [];
    if (schema.$ref) parts.push({ tsType: this.definitions.get(definitionName(schema.$ref) ?? "") ?? UNKNOWN });
    for (const branches of [schema.anyOf, schema.oneOf]) {
      if (branches)
        parts.push(
          combined(
            "anyOf",
            branches.map((branch) => this.of(branch)),
          ),
        );
    }
    parts.push(...(schema.allOf ?? []).map((part) => this.of(part)));
    return combined(
      "allOf",
      parts.filter((part) => part.tsType !== UNKNOWN),
    );
  }

  fillIn(source: string): string {
    const text = (index: string | undefined): string => this.texts[Number(index)] ?? "";
    return source.replace(
      /^( *)\/\*\* text(\d+)_ \*\/\n|\btext(\d+)_/gm,
      (_all, indent: string, doc?: string, other?: string) =>
        doc === undefined ? text(other) : docComment([text(doc)], indent),
    );
  }

  private ofType(type: JsonType, schema: SchemaObject): JSONSchema {
    if (type === "object") return this.ofObject(schema);
    if (type !== "array") return { type };
    const rest = schema.items ?? true;
    if (!schema.prefixItems) return { type, items: this.of(rest) };
    const { length } = schema.prefixItems;
    const closed = rest === false || (schema.maxItems ?? Infinity) <= length;
    return {
      type,
      items: schema.prefixItems.map((item) => this.of(item)),
      minItems: Math.min(schema.minItems ?? 0, length),
      ...(!closed && { additionalItems: this.of(rest) }),
    };
  }

  private ofObject({ properties = {}, required = [], additionalProperties: others = true }: SchemaObject): JSONSchema {
    const undeclared = required.filter((name) => !Object.hasOwn(properties, name));
    const members = [...Object.entries(properties), ...[...new Set(undeclared)].map((name) => [name, others] as const)];
    const outline = { type: "object" as const, properties: {} as Record<string, JSONSchema>, required: [] as string[] };
    for (const [name, member] of members) {
      const key = this.placeholder(propertyName(name));
      const description = typeof member === "object" ? member.description : undefined;
      outline.properties[key] = {
        ...this.of(member),
        ...(description && { description: this.placeholder(description) }),
      };
      if (required.includes(name)) outline.required.push(key);
    }
    return { ...outline, additionalProperties: typeof others === "boolean" ? others : this.of(others) };
  }

  private placeholder(text: string): string {
    return `text${this.texts.push(text) - 1}_`;
  }
}

/** Without `type`, the keywords show which one was meant. */
function typesOf(schema: SchemaObject): JsonType[] {
  if (schema.type) return [schema.type].flat();
  const uses = (...keywords: string[]): boolean => keywords.some((keyword) => schema[keyword] !== undefined);
  const types: JsonType[] = uses("properties", "required", "additionalProperties") ? ["object"] : [];
  return uses("items", "prefixItems") ? [...types, "array"] : types;
}

function combined(keyword: "anyOf" | "allOf", parts: JSONSchema[]): JSONSchema {
  return parts.length > 1 ? { [keyword]: parts } : (parts[0] ?? { tsType: UNKNOWN });
}

/** The library leaves layout to prettier, which cannot be bundled. With no user's text in it, braces tell the depth. */
function indented(source: string): string {
  const lines = source.replace(/\/\*\*\n \* (\w+)\n \*\//g, "/** $1 */").split("\n");
  let depth = 0;
  const laidOut = lines
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line) => {
      if (line.startsWith("}")) depth--;
      const indent = "  ".repeat(depth);
      if (line.endsWith("{")) depth++;
      const bare = line.replace(/(:|=) \(([^(){}]*)\)$/, "$1 $2");
      return indent + bare + (/(\{|\*\/)$/.test(line) || (line === "}" && depth === 0) ? "" : ";");
    });
  return `${laidOut.join("\n")}\n`;
}
