import type { JsonPath } from "../../base/json-tree.js";
import { getOwn, isObject, sameJson } from "../../runtime/typescript/json-value.js";
import type { SpecEdit } from "../edits/spec-edit.js";
import { valueAt } from "../problem.js";

/**
 * The edits that put `value` at `path`, or remove what is there if it is undefined. They touch only what differs, so
 * the comments and layout of the rest stay.
 */
export function editsToSet(written: unknown, path: JsonPath, value: unknown): SpecEdit[] {
  const owner = valueAt(written, path.slice(0, -1));
  const step = path.at(-1);
  const fits = typeof step === "number" ? Array.isArray(owner) : isObject(owner);
  if (fits || step === undefined || value === undefined) return editsBetween(path, valueAt(written, path), value);
  return editsToSet(written, path.slice(0, -1), typeof step === "number" ? [value] : { [step]: value });
}

function editsBetween(path: JsonPath, before: unknown, after: unknown): SpecEdit[] {
  if (sameJson(before, after)) return [];
  if (after === undefined) return [{ op: "remove", path }];
  if (Array.isArray(before) && Array.isArray(after)) return listEdits(path, before, after);
  if (!isObject(before) || !isObject(after)) return [{ op: "set", path, value: after }];
  const keys = new Set([...Object.keys(after), ...Object.keys(before)]);
  return [...keys].flatMap((key) => editsBetween([...path, key], getOwn(before, key), getOwn(after, key)));
}

function listEdits(path: JsonPath, before: unknown[], after: unknown[]): SpecEdit[] {
  const surplus = Math.max(0, before.length - after.length);
  const firstChange = after.findIndex((item, index) => !sameJson(item, before[index]));
  const gap = firstChange < 0 ? after.length : firstChange;
  const kept = before.toSpliced(gap, surplus);
  const removals = Array.from({ length: surplus }, (_, count): SpecEdit => {
    return { op: "remove", path: [...path, gap + surplus - 1 - count] };
  });
  return [...removals, ...after.flatMap((item, index) => editsBetween([...path, index], kept[index], item))];
}
