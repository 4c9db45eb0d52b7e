// Whether an object on a damaged line is a record of its own, or a part of the one that was cut.
import { Dialect } from "../dialect/dialect.js";
import { PAYLOAD_KEYS, rankKey } from "../dialect/field-names.js";
import { type Role, ROLES } from "../log-types.js";
import { endOfString, type JsonObject, parseJson } from "./parse-json.js";

const byNames = new Dialect();
const KEYS_OF_ANYTHING = ["id", "name", "kind", "type"];

/** The roles that a whole object fills, in any dialect. A bare `name` is no evidence, since most things have one. */
export function rolesIn(object: string): Set<Role> {
  const record = parseJson(object) as JsonObject;
  const { fields } = byNames.rolesOf(record);
  const roles = new Set(ROLES.filter((_, role) => fields[role] && fields[role].path !== "name"));
  // Some logs have a clock that always reads 0.
  if (roles.size >= 2 && Object.keys(record).some((key) => rankKey(key)?.role === "time")) roles.add("time");
  return roles;
}

/** Tells a record from the stump's own payload, which is also a whole object when only the last `}` was lost. */
export function resemblesRecord(stump: string, object: string): boolean {
  const keys = topLevelKeys(object);
  const stumpKeys = topLevelKeys(stump);
  const shared = stumpKeys.filter((key) => keys.includes(key));
  if (shared.length === stumpKeys.length) return true;

  const opensAlike = keys[0] === stumpKeys[0];
  if (opensAlike && shared.length >= 2 && shared.length * 3 >= stumpKeys.length * 2) return true;
  const roles = rolesIn(object);
  if (roles.size >= 2 && keys.includes("name")) roles.add("type");
  if (roles.has("time") && (roles.size >= 3 || (opensAlike && roles.has("type")))) return true;
  // What stands under a key such as `agent` or `ts` may describe that, but not the rest of an event.
  const holder = holderOf(stump) ?? "";
  const held = /^(event|evt|ev)$/i.test(holder) ? undefined : rankKey(holder)?.role;
  return held !== undefined && roles.size >= 2 && (roles.has("time") || !roles.has(held) || roles.size >= 3);
}

/**
 * Tells a second stump from an open object inside the first. `following` is what stands after both on their line.
 * One cut is far likelier than two, so it takes a record's own keys, or a place where records hold no object.
 */
export function resemblesStump(stump: string, inner: string, following: string): boolean {
  const [stumpKeys, keys] = [topLevelKeys(stump), topLevelKeys(inner)];
  if (stumpKeys.slice(0, 2).every((key, index) => key === keys[index]) && keys.length > 0) return true;
  const known = [...stumpKeys, ...topLevelKeys(following)];
  const shared = keys.filter((key) => known.includes(key));
  if (shared.length >= 3 && shared.length * 3 >= keys.length * 2) return true;

  const holder = holderOf(stump);
  const firstKey = /^\{\s*"([^"]+"?)/.exec(inner)?.[1];
  if (holder === undefined || firstKey === undefined || PAYLOAD_KEYS.has(holder)) return false;
  const opensWith = (key: string): boolean => `${key}"`.startsWith(firstKey);
  if (!known.some(opensWith) || KEYS_OF_ANYTHING.some(opensWith)) return false;
  const [, value] = following.split(`"${holder}":`, 2);
  if (value !== undefined) return /^\s*["\d-]/.test(value);
  return opensWith(stumpKeys[0] ?? "") && rankKey(holder) !== undefined;
}

/** The key whose value was about to begin where the stump ends. */
function holderOf(stump: string): string | undefined {
  return /"([^"]*)"\s*:\s*$/.exec(stump.slice(-200))?.[1];
}

function topLevelKeys(stump: string): string[] {
  const keys: string[] = [];
  for (let at = 0, depth = 0; at < stump.length; at++) {
    const character = stump[at];
    if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    else if (character === '"') {
      const end = endOfString(stump, at);
      if (depth === 1 && /^\s*:/.test(stump.slice(end, end + 4))) keys.push(stump.slice(at + 1, end - 1));
      at = end - 1;
    }
  }
  return keys;
}
