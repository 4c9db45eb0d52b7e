import { type Block, table } from "./markdown.js";
import { fieldsOf, requiredOf } from "./schema-changes.js";
import { isNullable, keywordsOf, kindOf, KINDS, sharedName } from "./schema-kind.js";

export const SCHEMA_HEADER = ["Field", "Type", "Required", "Meaning"];

export function schemaTable(schema: unknown): Block {
  if (schema === undefined) return undefined;
  const rows = schemaRows(schema, "", true);
  return table(SCHEMA_HEADER, kindOf(schema) === "group" && rows.length > 1 ? rows.slice(1) : rows);
}

export function schemaRows(schema: unknown, name: string, required: boolean): Block[][] {
  const { description, items, additionalProperties } = keywordsOf(schema);
  const kind = kindOf(schema);
  const child = (field: string): string => (name ? `${name}.${field}` : field);
  return [
    [
      name || "(the value)",
      typeText(schema),
      required ? "yes" : "no",
      typeof description === "string" ? description : "",
    ],
    ...Object.entries(fieldsOf(schema)).flatMap(([field, inner]) =>
      schemaRows(inner, child(field), requiredOf(schema).includes(field)),
    ),
    ...(kind === "list" && items !== undefined ? schemaRows(items, `${name}[]`, true) : []),
    ...(kind === "map" ? schemaRows(additionalProperties, child("*"), true) : []),
  ];
}

export function typeText(schema: unknown): string {
  const kind = kindOf(schema);
  const keywords = keywordsOf(schema);
  if (kind === "custom") return JSON.stringify(schema);
  if (kind === "choice") return `One of ${(keywords.enum as string[]).join(", ")}`;
  const limits = KINDS[kind].limits.filter((limit) => limit in keywords);
  const notes = limits.map((limit) => `${limit} ${JSON.stringify(keywords[limit])}`);
  return [sharedName(schema) ?? KINDS[kind].label, ...(isNullable(schema) ? ["or null"] : []), ...notes].join(", ");
}
