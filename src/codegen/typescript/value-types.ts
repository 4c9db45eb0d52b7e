import type { JsonSchema, Piece, Spec } from "../../spec/definition.js";
import { sectionSchemasOf } from "../sections/sections.js";
import type { TypeNames } from "../type-names.js";
import { declareType } from "./schema-types.js";
import { docComment } from "./source-text.js";

/** The source of `types.ts`, and the name that each schema of the spec has in it. */
export interface ValueTypes {
  source: string;
  pieces: Map<string, string>;
  payloads: Map<string, string>;
  fields: Map<string, string>;
  sections: Map<string, string>;
}

export async function valueTypes(spec: Spec, names: TypeNames): Promise<ValueTypes> {
  const { definitions } = names;
  const declarations = new Map<string, string>();

  async function declare(name: string, schema: JsonSchema | undefined, description?: string): Promise<string> {
    if (declarations.has(name)) return name;
    const own = typeof schema === "object" ? (schema.description as string | undefined) : undefined;
    const comment = docComment([description, own === description ? undefined : own]);
    declarations.set(name, comment + (await declareType(name, schema ?? true, definitions)));
    return name;
  }

  async function declarePiece(name: string, { format, concurrency, schema, description }: Piece): Promise<string> {
    const suffix = concurrency === "append-only" ? "Record" : "";
    if (format === "json") return declare(names.claimFor(schema, name, suffix), schema, description);
    const [typeName, type] = [names.claim(name), format === "text" ? "string" : "Uint8Array"];
    declarations.set(typeName, `${docComment([description])}export type ${typeName} = ${type};\n`);
    return typeName;
  }

  const types = {
    pieces: new Map<string, string>(),
    payloads: new Map<string, string>(),
    fields: new Map<string, string>(),
    sections: new Map<string, string>(),
  };
  for (const [name, typeName] of definitions) await declare(typeName, spec.$defs[name]);
  for (const [name, piece] of Object.entries(spec.state)) types.pieces.set(name, await declarePiece(name, piece));
  for (const [name, { schema, description }] of Object.entries(spec.events.types)) {
    types.payloads.set(name, await declare(names.claimFor(schema, name, "Payload"), schema, description));
  }
  for (const [name, schema] of Object.entries(spec.events.fields)) {
    types.fields.set(name, await declare(names.claimFor(schema, name, "Field"), schema));
  }
  for (const [key, schema] of sectionSchemasOf(spec))
    types.sections.set(key, await declare(names.claimFor(schema, key), schema));
  return { ...types, source: [...declarations.values()].join("\n") || "export {};\n" };
}
