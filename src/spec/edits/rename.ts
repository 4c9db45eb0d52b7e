import type { JsonPath } from "../../base/json-tree.js";
import { Refusal } from "../../base/refusal.js";
import { definitionName } from "../../runtime/typescript/json-schema.js";
import { isRequired, mentionsIn } from "../places.js";
import { quote, valueAt } from "../problem.js";
import { nameFault } from "../rules/names.js";
import { referenceTo, schemasIn, subschemas } from "../schemas-in.js";
import type { SpecEdit } from "./spec-edit.js";

/** Why what is at `path` cannot take this name, if it cannot. */
export function renameFault(written: unknown, path: JsonPath, name: string): string | undefined {
  const section = path.slice(0, -1);
  if (name === path.at(-1)) return undefined;
  const taken = valueAt(written, [...section, name]) !== undefined;
  return nameFault(section, name) ?? (taken ? `${quote(name)} is already there. Choose another name.` : undefined);
}

/**
 * Renames what is at `path`, such as `["agents", "writer"]`, and every mention of it. A piece keeps its file and key,
 * so its stored value stays. A name that is invalid or taken is refused.
 */
export function renameEdits(written: unknown, path: JsonPath, name: string): SpecEdit[] {
  const fault = renameFault(written, path, name);
  if (fault) throw new Refusal(fault);
  if (name === path.at(-1)) return [];
  const value = path[0] === "$defs" ? referenceTo(name) : name;
  return [
    { op: "rename", path, name },
    // Backwards, so that a key is renamed only after what is under it.
    ...mentionsOf(written, path)
      .reverse()
      .map(({ path: mention, atKey }): SpecEdit => {
        // A definition may refer to itself, and by now it has its new name.
        const inside = path.every((step, index) => mention[index] === step);
        const place = inside ? mention.with(path.length - 1, name) : mention;
        return atKey ? { op: "rename", path: place, name } : { op: "set", path: place, value };
      }),
  ];
}

/** Removes what is at `path`. What names it is removed too, unless that is a required field; a definition in use is refused. */
export function removeEdits(written: unknown, path: JsonPath): SpecEdit[] {
  const mentions = mentionsOf(written, path)
    .map((mention) => mention.path)
    .filter((mention) => path.some((step, index) => mention[index] !== step));
  const [use] = mentions;
  if (path[0] === "$defs" && use) {
    const user = use[use[0] === "events" ? 2 : use[0] === "state" || use[0] === "$defs" ? 1 : 0];
    throw new Refusal(`${quote(path[1])} is used by ${quote(user)}. Change that schema first.`);
  }
  // Backwards, so that no removal moves an item that is yet to be removed.
  return [...mentions.filter((mention) => !isRequired(mention)).reverse(), path].map((each) => ({
    op: "remove",
    path: each,
  }));
}

/** Where the spec mentions by name what is at `path`. */
function mentionsOf(written: unknown, path: JsonPath): { path: JsonPath; atKey: boolean }[] {
  const [owner, name] = [path.slice(0, -1).join(), path.at(-1)];
  if (owner !== "$defs")
    return mentionsIn(written).filter((each) => each.owner.join() === owner && each.value === name);
  return schemasIn(written)
    .flatMap((outer) => [...subschemas(outer)])
    .filter(({ schema }) => typeof schema.$ref === "string" && definitionName(schema.$ref) === name)
    .map((user) => ({ path: [...user.path, "$ref"], atKey: false }));
}
