import type { JsonPath } from "../../base/json-tree.js";
import { Refusal } from "../../base/refusal.js";
import { definitionName } from "../../runtime/typescript/json-schema.js";
import { quote, valueAt } from "../problem.js";
import { nameFault } from "../rules/names.js";
import { entriesAt, referenceTo, schemasIn, subschemas } from "../schemas-in.js";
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
    ...mentionsOf(written, path).map((mention): SpecEdit => {
      // A definition may refer to itself, and by now it has its new name.
      const inside = path.every((step, index) => mention[index] === step);
      return { op: "set", path: inside ? mention.with(path.length - 1, name) : mention, value };
    }),
  ];
}

/** Removes what is at `path`. An agent leaves every list of writers and readers; a definition in use is refused. */
export function removeEdits(written: unknown, path: JsonPath): SpecEdit[] {
  const mentions = mentionsOf(written, path).filter((mention) => path.some((step, index) => mention[index] !== step));
  const [use] = mentions;
  if (path[0] === "$defs" && use) {
    const user = use[use[0] === "events" ? 2 : 1];
    throw new Refusal(`${quote(path[1])} is used by ${quote(user)}. Change that schema first.`);
  }
  // Backwards, so that no removal moves an item that is yet to be removed.
  return [...mentions.reverse(), path].map((each) => ({ op: "remove", path: each }));
}

/** Where the spec mentions the agent or definition at `path`. Nothing else is mentioned by name. */
export function mentionsOf(written: unknown, path: JsonPath): JsonPath[] {
  const [section, name] = path;
  if (path.length !== 2) return [];
  if (section === "agents") return grantsIn(written).filter((grant) => valueAt(written, grant) === name);
  if (section !== "$defs") return [];
  return schemasIn(written)
    .flatMap((outer) => [...subschemas(outer)])
    .filter(({ schema }) => typeof schema.$ref === "string" && definitionName(schema.$ref) === name)
    .map((user) => [...user.path, "$ref"]);
}

function grantsIn(written: unknown): JsonPath[] {
  const lists = ["state", "memory"].flatMap((section) =>
    entriesAt(written, [section]).flatMap(([name]) => [
      [section, name, "writers"],
      [section, name, "readers"],
    ]),
  );
  return lists.flatMap((list) => {
    const agents = valueAt(written, list);
    return Array.isArray(agents) ? agents.map((_agent, index) => [...list, index]) : [];
  });
}
