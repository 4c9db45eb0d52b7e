import type { JsonPath } from "../../base/json-tree.js";
import { isObject, sameJson } from "../../runtime/typescript/json-value.js";
import { Refusal } from "../../base/refusal.js";
import { pathText, quote } from "../problem.js";
import {
  type Container,
  containerOf,
  type Draft,
  draftOf,
  type Member,
  newContainer,
  newItem,
  newProperty,
  valueOfDraft,
} from "./draft.js";
import { insertMember, removeMember } from "./members.js";
import type { Source } from "./source.js";
import type { SpecEdit } from "./spec-edit.js";

type Step = JsonPath[number];
type Slot = { value: Draft };

/** Makes one edit to the draft that `root` holds. */
export function editDraft(root: Slot, edit: SpecEdit, source: Source): void {
  if (edit.op === "set" && edit.value !== undefined) {
    return assign(slotMadeAt(root, edit.path, source), edit.value, source);
  }
  const owner = containerAt(root, edit.path.slice(0, -1), source);
  const step = edit.path.at(-1);
  if (!owner || step === undefined) return;
  if (edit.op === "move") return move(owner, step, edit.to, source);
  if (edit.op !== "rename") return remove(owner, step);

  const key = owner.members[indexOf(owner, step)]?.key;
  if (!key || key.name === edit.name) return;
  if (indexOf(owner, edit.name) >= 0) throw new Refusal(`${quote(edit.name)} is already there. Choose another name.`);
  Object.assign(key, { name: edit.name, text: JSON.stringify(edit.name) });
}

/** Of two equal keys the last counts, as in `JSON.parse`. */
function indexOf({ kind, members }: Container, step: Step): number {
  if (kind === "array") return typeof step === "number" && step < members.length ? step : -1;
  return members.findLastIndex(({ key }) => key?.name === String(step));
}

function opened(slot: Slot, source: Source): Container | undefined {
  const container = containerOf(slot.value, source.text);
  if (container) slot.value = container;
  return container;
}

function containerAt(root: Slot, path: JsonPath, source: Source): Container | undefined {
  let container = opened(root, source);
  for (const step of path) {
    const member = container?.members[indexOf(container, step)];
    container = member && opened(member, source);
  }
  return container;
}

function slotMadeAt(root: Slot, path: JsonPath, source: Source): Slot {
  let slot = root;
  for (const [depth, step] of path.entries()) {
    const kind = typeof step === "number" ? "array" : "object";
    let container = opened(slot, source);
    if (container?.kind !== kind) slot.value = container = newContainer(kind);
    if (typeof step === "number" && step > container.members.length) {
      throw new Refusal(`${pathText(path.slice(0, depth + 1))} is past the end of its list.`);
    }
    slot = memberMadeAt(container, step, source);
  }
  return slot;
}

function memberMadeAt(container: Container, step: Step, source: Source): Member {
  const present = container.members[indexOf(container, step)];
  if (present) return present;
  const member = typeof step === "number" ? newItem(null) : newProperty(step, null);
  insertMember(container, container.members.length, member, source);
  return member;
}

function remove(owner: Container, step: Step): void {
  for (let index = indexOf(owner, step); index >= 0; index = owner.kind === "array" ? -1 : indexOf(owner, step)) {
    removeMember(owner, index);
  }
}

function move(owner: Container, step: Step, to: number, source: Source): void {
  const index = indexOf(owner, step);
  const { key, value } = owner.members[index] ?? {};
  if (!key || !value || to === index || !owner.members[to]) return;
  removeMember(owner, index);
  insertMember(owner, to, { ...newProperty(key.name, null), value }, source);
}

/** Changes only what differs, so that the comments and layout inside the old value stay. */
function assign(slot: Slot, value: unknown, source: Source): void {
  if (sameJson(valueOfDraft(slot.value), value)) return;
  const container = opened(slot, source);
  if (container?.kind === "array" && Array.isArray(value)) assignItems(container, value, source);
  else if (container?.kind === "object" && isObject(value)) assignProperties(container, value, source);
  else slot.value = draftOf(value);
}

function assignProperties(object: Container, value: Record<string, unknown>, source: Source): void {
  const wanted = new Map(Object.entries(value).filter(([, each]) => each !== undefined));
  for (const [name, each] of wanted) assign(memberMadeAt(object, name, source), each, source);
  for (const { key } of [...object.members]) if (key && !wanted.has(key.name)) remove(object, key.name);
}

function assignItems(list: Container, items: unknown[], source: Source): void {
  const old = list.members.map((member) => valueOfDraft(member.value));
  const shared = Math.min(old.length, items.length);
  let start = 0;
  while (start < shared && sameJson(old[start], items[start])) start++;
  let sameAtEnd = 0;
  while (start + sameAtEnd < shared && sameJson(old.at(-1 - sameAtEnd), items.at(-1 - sameAtEnd))) sameAtEnd++;

  const paired = shared - sameAtEnd;
  list.members.slice(start, paired).forEach((member, offset) => assign(member, items[start + offset], source));
  for (let extra = old.length - shared; extra > 0; extra--) removeMember(list, paired);
  for (let at = paired; at < items.length - sameAtEnd; at++) insertMember(list, at, newItem(items[at]), source);
}
