import type { Spec } from "../../spec/definition.js";
import { sectionSchemasOf } from "../sections/sections.js";
import type { TypeNames } from "../type-names.js";
import { type Declarations, holdsModel, type PythonType } from "./python-type.js";
import { SchemaTypes } from "./schema-types.js";

/** The types of a spec's values, and the name that each schema of the spec has among them. */
export interface ValueTypes {
  declarations: Declarations;
  /** `read` is what a read gives, and `written` what a write takes: for an append-only piece, one record. */
  pieces: Map<string, { read: string; written: string }>;
  payloads: Map<string, string>;
  fields: Map<string, string>;
  sections: Map<string, string>;
  /** For a type that is written and holds models: the name of the one that allows dicts in their place. */
  inputs: Map<string, string>;
}

export function valueTypes(spec: Spec, names: TypeNames): ValueTypes {
  const schemas = new SchemaTypes(spec.$defs, names);
  const { declarations } = schemas;
  // The spec's own names are claimed first, so that a nested model never takes one.
  const claimEach = <T>(record: Record<string, T>, claim: (item: T, name: string) => string): [string, string, T][] =>
    Object.entries(record).map(([name, item]) => [name, claim(item, name), item]);
  const pieces = claimEach(spec.state, ({ format, concurrency, schema }, name) =>
    format === "json" ? names.claimFor(schema, name, concurrency === "append-only" ? "Record" : "") : names.claim(name),
  );
  const payloads = claimEach(spec.events.types, ({ schema }, name) => names.claimFor(schema, name, "Payload"));
  const fields = claimEach(spec.events.fields, (schema, name) => names.claimFor(schema, name, "Field"));
  const ofSections = claimEach(Object.fromEntries(sectionSchemasOf(spec)), (schema, key) =>
    names.claimFor(schema, key),
  );
  const types: ValueTypes = {
    declarations,
    pieces: new Map(),
    payloads: new Map(payloads.map(([name, typeName]) => [name, typeName])),
    fields: new Map(fields.map(([name, typeName]) => [name, typeName])),
    sections: new Map(ofSections.map(([key, typeName]) => [key, typeName])),
    inputs: new Map(),
  };
  const alias = (name: string, type: PythonType, description?: string): unknown =>
    declarations.set(name, { kind: "alias", about: [description], type });

  schemas.declareDefinitions();
  for (const [name, written, { format, concurrency, schema = true, description }] of pieces) {
    if (format === "json") schemas.declare(written, schema, description);
    else alias(written, { kind: "builtin", name: format === "text" ? "str" : "bytes" }, description);
    const read = concurrency === "append-only" ? names.claim(name) : written;
    if (read !== written) alias(read, { kind: "list", of: { kind: "named", name: written } });
    types.pieces.set(name, { read, written });
  }
  for (const [, name, { schema = true, description }] of payloads) schemas.declare(name, schema, description);
  for (const [, name, schema] of [...fields, ...ofSections]) schemas.declare(name, schema);

  const written = new Set([...pieces, ...payloads, ...fields, ...ofSections].map(([, name]) => name));
  for (const [name, declared] of declarations) {
    const needsInput = declared.kind === "model" ? written.has(name) : holdsModel(declared.type, declarations);
    if (needsInput) types.inputs.set(name, names.claim(name, "Like"));
  }
  return types;
}
