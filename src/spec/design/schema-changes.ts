import type { JsonPath } from "../../base/json-tree.js";
import type { SpecEdit } from "../edits/spec-edit.js";
import { referenceTo } from "../schemas-in.js";
import { isNullable, isTextList, type Keywords, keywordsOf, type Kind, KINDS, ownKeywords } from "./schema-kind.js";

/** Drops the keywords of the old kind that mean nothing to the new one, and keeps all others. */
export function withKind(schema: unknown, kind: Kind, shared = ""): Keywords {
  const dropped = ownKeywords(schema).filter((keyword) => !(KINDS[kind].limits as string[]).includes(keyword));
  const kept = Object.entries(keywordsOf(schema)).filter(([keyword]) => !dropped.includes(keyword));
  const start = kind === "shared" ? { $ref: referenceTo(shared) } : KINDS[kind].start;
  const changed = { ...start, ...Object.fromEntries(kept) };
  return isNullable(schema) ? withNullable(changed, true) : changed;
}

export function withNullable(schema: unknown, nullable: boolean): Keywords {
  const keywords = keywordsOf(schema);
  const [type] = [keywords.type].flat().filter((name) => name !== "null");
  return type === undefined ? keywords : { ...keywords, type: nullable ? [type, "null"] : type };
}

export function fieldsOf(schema: unknown): Keywords {
  return keywordsOf(keywordsOf(schema).properties);
}

export function requiredOf(schema: unknown): string[] {
  const { required } = keywordsOf(schema);
  return isTextList(required) ? required : [];
}

/** A new field is required text, the commonest kind. */
export function withField(schema: unknown, name: string): Keywords {
  const properties = { ...fieldsOf(schema), [name]: KINDS.text.start };
  return withRequired({ ...keywordsOf(schema), properties }, name, true);
}

export function withoutField(schema: unknown, name: string): Keywords {
  const properties = Object.fromEntries(Object.entries(fieldsOf(schema)).filter(([field]) => field !== name));
  return withRequired({ ...keywordsOf(schema), properties }, name, false);
}

export function withRequired(schema: unknown, name: string, isRequired: boolean): Keywords {
  const { required: _, ...others } = keywordsOf(schema);
  const before = requiredOf(schema);
  const required = isRequired ? [...new Set([...before, name])] : before.filter((field) => field !== name);
  return required.length > 0 ? { ...others, required } : others;
}

/** Renames a field of the schema at `path` where it stands, and in `required`. */
export function fieldRenameEdits(schema: unknown, path: JsonPath, from: string, to: string): SpecEdit[] {
  const mentions = requiredOf(schema).flatMap((name, index): SpecEdit[] =>
    name === from ? [{ op: "set", path: [...path, "required", index], value: to }] : [],
  );
  return [...mentions, { op: "rename", path: [...path, "properties", from], name: to }];
}
