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

/** The operations that turn one value into another, at `pointer`. Undefined stands for an absent key. */
export function makePatch(before: unknown, after: unknown, pointer = ""): PatchOperation[] {
  const patch: PatchOperation[] = [];
  diff(before, after, pointer, patch);
  return patch;
}

function diff(before: unknown, after: unknown, path: string, patch: PatchOperation[]): void {
  if (Object.is(before, after)) return;
  if (before === undefined) patch.push({ op: "add", path, value: after });
  else if (after === undefined) patch.push({ op: "remove", path });
  else if (Array.isArray(before) && Array.isArray(after)) diffArrays(before, after, path, patch);
  else if (isObject(before) && isObject(after)) diffObjects(before, after, path, patch);
  else patch.push({ op: "replace", path, value: after });
}

function diffObjects(
  before: Record<string, unknown>,
  after: Record<string, unknown>,
  path: string,
  patch: PatchOperation[],
): void {
  for (const key of Object.keys(before)) {
    const next = getOwn(after, key);
    if (!identical(before[key], next)) diff(before[key], next, pointerTo(path, key), patch);
  }
  for (const key of keysOf(after)) {
    if (!Object.hasOwn(before, key)) patch.push({ op: "add", path: pointerTo(path, key), value: after[key] });
  }
}

/** Sets the common ending aside first, so that taking from the front of a queue is one operation. */
function diffArrays(before: unknown[], after: unknown[], path: string, patch: PatchOperation[]): void {
  let [beforeEnd, afterEnd] = [before.length, after.length];
  while (beforeEnd > 0 && afterEnd > 0 && identical(before[beforeEnd - 1], after[afterEnd - 1])) {
    beforeEnd--;
    afterEnd--;
  }
  const shared = Math.min(beforeEnd, afterEnd);
  for (let index = 0; index < shared; index++) {
    if (!identical(before[index], after[index])) diff(before[index], after[index], `${path}/${index}`, patch);
  }
  for (let index = beforeEnd - 1; index >= shared; index--) patch.push({ op: "remove", path: `${path}/${index}` });
  for (let index = shared; index < afterEnd; index++) {
    patch.push({ op: "add", path: `${path}/${index}`, value: after[index] });
  }
}

function identical(a: unknown, b: unknown): boolean {
  return sameJson(a, b, Object.is);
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
