import type { Schema } from "../../runtime/typescript/json-schema.js";

/** What a value is in Python. It may allow more than the schema does. */
export type PythonType =
  | { kind: "any" }
  | { kind: "builtin"; name: "str" | "int" | "float" | "bool" | "bytes" | "None" }
  | { kind: "literal"; values: (string | number | boolean)[] }
  | { kind: "list" | "dict"; of: PythonType }
  | { kind: "named"; name: string }
  | { kind: "union"; branches: Branch[] };

export interface Branch {
  /** Tells this branch's values from the others'. */
  schema: Schema;
  type: PythonType;
}

export interface ModelField {
  key: string;
  type: PythonType;
  required: boolean;
  nullable: boolean;
  description: string | undefined;
}

export interface ModelDeclaration {
  kind: "model";
  about: (string | undefined)[];
  fields: ModelField[];
  /** The type of the keys that it does not declare. */
  others: PythonType;
}

export interface AliasDeclaration {
  kind: "alias";
  about: (string | undefined)[];
  type: PythonType;
}

export type Declarations = Map<string, ModelDeclaration | AliasDeclaration>;

export const ANY: PythonType = { kind: "any" };
export const NONE: PythonType = { kind: "builtin", name: "None" };

/** A type and all that it is made of. Aliases are followed, and models are not. */
export function partsOf(type: PythonType, declarations: Declarations): PythonType[] {
  // A set's iteration also visits what is added during it.
  const parts = new Set([type]);
  for (const part of parts) {
    if (part.kind === "list" || part.kind === "dict") parts.add(part.of);
    if (part.kind === "union") for (const branch of part.branches) parts.add(branch.type);
    const declared = part.kind === "named" ? declarations.get(part.name) : undefined;
    if (declared?.kind === "alias") parts.add(declared.type);
  }
  return [...parts];
}

export function holdsModel(type: PythonType, declarations: Declarations): boolean {
  return partsOf(type, declarations).some(
    (part) => part.kind === "named" && declarations.get(part.name)?.kind === "model",
  );
}
