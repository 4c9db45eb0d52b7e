import { cloneJson, getOwn, isObject, keysOf, sameJson, setOwn } from "./json-value.js";

/** The operations of RFC 6902 that history uses. */
export type PatchOperation = { op: "add" | "replace"; path: string; value: unknown } | { op: "remove"; path: string };

export function pointerTo(parent: string, step: string | number): string {
  return `${parent}/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export function pointerSteps(pointer: string): string[] {
  const [, ...steps] = pointer.split("/");
  return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** A key that JavaScript puts first in an object, wherever it was written. */
export function isIndexKey(key: string): boolean {
  return key.charCodeAt(0) <= 0x39 && /^(0|[1-9]\d{0,9})$/.test(key) && Number(key) < 2 ** 32 - 1;
}

/**
 * The operations that turn one value into another, at `pointer`. Undefined stands for an absent key. An object whose
 * keys change their order is replaced whole, so that a replay gives the very bytes and a hash can confirm it.
 */
export function makePatch(before: unknown, after: unknown, pointer = ""): PatchOperation[] {
  return new Differ(true).diff(before, after, pointer);
}

/** The same for a reader, to whom the order of keys is no change. */
export function valuePatch(before: unknown, after: unknown, pointer = ""): PatchOperation[] {
  return new Differ(false).diff(before, after, pointer);
}

class Differ {
  private readonly patch: PatchOperation[] = [];
  private readonly keepsOrder: boolean;

  constructor(keepsOrder: boolean) {
    this.keepsOrder = keepsOrder;
  }

  diff(before: unknown, after: unknown, path: string): PatchOperation[] {
    const { patch } = this;
    if (Object.is(before, after)) return patch;
    if (before === undefined) patch.push({ op: "add", path, value: after });
    else if (after === undefined) patch.push({ op: "remove", path });
    else if (Array.isArray(before) && Array.isArray(after)) this.diffArrays(before, after, path);
    else if (isObject(before) && isObject(after) && !(this.keepsOrder && isReordered(before, after))) {
      this.diffObjects(before, after, path);
    } else patch.push({ op: "replace", path, value: after });
    return patch;
  }

  private diffObjects(before: Record<string, unknown>, after: Record<string, unknown>, path: string): void {
    for (const key of Object.keys(before)) {
      const next = getOwn(after, key);
      if (!this.isSame(before[key], next)) this.diff(before[key], next, pointerTo(path, key));
    }
    for (const key of keysOf(after)) {
      if (!Object.hasOwn(before, key)) this.patch.push({ op: "add", path: pointerTo(path, key), value: after[key] });
    }
  }

  /** Sets the common ending aside first, so that taking from the front of a queue is one operation. */
  private diffArrays(before: unknown[], after: unknown[], path: string): void {
    const { patch } = this;
    let [beforeEnd, afterEnd] = [before.length, after.length];
    while (beforeEnd > 0 && afterEnd > 0 && this.isSame(before[beforeEnd - 1], after[afterEnd - 1])) {
      beforeEnd--;
      afterEnd--;
    }
    const shared = Math.min(beforeEnd, afterEnd);
    for (let index = 0; index < shared; index++) {
      if (!this.isSame(before[index], after[index])) this.diff(before[index], after[index], `${path}/${index}`);
    }
    for (let index = beforeEnd - 1; index >= shared; index--) patch.push({ op: "remove", path: `${path}/${index}` });
    for (let index = shared; index < afterEnd; index++) {
      patch.push({ op: "add", path: `${path}/${index}`, value: after[index] });
    }
  }

  private isSame(a: unknown, b: unknown): boolean {
    return this.keepsOrder ? identical(a, b) : sameJson(a, b, Object.is);
  }
}

/** Whether removing keys, and adding others at the end, would not give the order that `after` has. */
function isReordered(before: Record<string, unknown>, after: Record<string, unknown>): boolean {
  const kept = Object.keys(before).filter((key) => getOwn(after, key) !== undefined && !isIndexKey(key));
  const wanted = keysOf(after).filter((key) => !isIndexKey(key));
  return kept.some((key, at) => key !== wanted[at]);
}

function identical(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || a === null) return Object.is(a, b);
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => identical(item, b[at]));
  if (!isObject(a) || !isObject(b)) return false;
  const [keys, others] = [Object.keys(a), keysOf(b)];
  return keys.length === others.length && keys.every((key, at) => key === others[at] && identical(a[key], b[key]));
}

/** Applies a patch in place and returns the result, which is a new value if the whole was replaced. */
export function applyPatch(document: unknown, patch: readonly PatchOperation[]): unknown {
  return patch.reduce(applyOperation, document);
}

function applyOperation(document: unknown, operation: PatchOperation): unknown {
  const { op, path } = operation;
  const misfit = () => new Error(`The patch does not fit the value: cannot ${op} ${JSON.stringify(path)}.`);
  const value = operation.op === "remove" ? undefined : cloneJson(operation.value);
  const known = op === "remove" || ((op === "add" || op === "replace") && value !== undefined);
  if (!known || typeof path !== "string" || !/^(\/|$)/.test(path)) throw misfit();

  const steps = pointerSteps(path);
  const last = steps.pop();
  if (last === undefined) return value;
  const parent = steps.reduce(childOf, document);
  if (op !== "add" && childOf(parent, last) === undefined) throw misfit();

  if (Array.isArray(parent)) {
    const index = last === "-" ? parent.length : indexOf(last);
    if (!(index <= parent.length)) throw misfit();
    if (op === "remove") parent.splice(index, 1);
    else parent.splice(index, op === "add" ? 0 : 1, value);
  } else if (!isObject(parent)) throw misfit();
  else if (op === "remove") delete parent[last];
  else setOwn(parent, last, value);
  return document;
}

function childOf(parent: unknown, step: string): unknown {
  if (Array.isArray(parent)) return parent[indexOf(step)];
  return isObject(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
}

function indexOf(step: string): number {
  return /^(0|[1-9]\d*)$/.test(step) ? Number(step) : NaN;
}
