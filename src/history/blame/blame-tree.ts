import { type PatchOperation, pointerSteps, valuePatch } from "../../runtime/typescript/json-patch.js";
import { isObject } from "../../runtime/typescript/json-value.js";

/** Who made a change. */
export interface Origin {
  agent: string;
  run?: string;
  /** Epoch ms. */
  time?: number;
  /** Unset for an outside edit that the accessors have not met yet. */
  rev?: number;
  op?: string;
  eventId?: string;
}

/** The last change of a value, or why that is unknown. */
export type Blamed = Origin | { unknown: string };

/** Has the shape of a JSON value, and for each part the last change in it. */
export interface BlameNode {
  last: Blamed;
  children?: Map<string, BlameNode> | BlameNode[];
  /** Of a part that has no children. */
  value?: unknown;
}

export function blameAll(value: unknown, last: Blamed): BlameNode {
  if (Array.isArray(value)) return { last, children: value.map((item) => blameAll(item, last)) };
  if (!isObject(value)) return { last, value };
  return { last, children: new Map(Object.entries(value).map(([key, member]) => [key, blameAll(member, last)])) };
}

/** Follows a patch that is known to fit. An item that only moves in its list keeps its blame. */
export function blamePatch(root: BlameNode, patch: readonly PatchOperation[], last: Blamed): BlameNode {
  let tree = root;
  for (const operation of patch) {
    // A patch replaces a whole object to reorder its keys, and a number to respell it.
    const old = operation.op === "replace" ? nodeAt(tree, pointerSteps(operation.path)) : undefined;
    const changes =
      old && "value" in operation ? valuePatch(valueOf(old), operation.value, operation.path) : [operation];
    for (const change of changes) tree = blameOperation(tree, change, last);
  }
  return tree;
}

function valueOf({ children, value }: BlameNode): unknown {
  if (Array.isArray(children)) return children.map(valueOf);
  return children ? Object.fromEntries([...children].map(([key, child]) => [key, valueOf(child)])) : value;
}

function blameOperation(root: BlameNode, operation: PatchOperation, last: Blamed): BlameNode {
  const steps = pointerSteps(operation.path);
  const key = steps.pop();
  const added = operation.op === "remove" ? [] : [blameAll(operation.value, last)];
  if (key === undefined) return added[0] ?? { last };

  let parent = root;
  parent.last = last;
  for (const step of steps) {
    parent = childOf(parent, step)!;
    parent.last = last;
  }
  const children = parent.children!;
  if (Array.isArray(children)) {
    children.splice(key === "-" ? children.length : Number(key), operation.op === "add" ? 0 : 1, ...added);
  } else if (added[0]) children.set(key, added[0]);
  else children.delete(key);
  return root;
}

export function childOf({ children }: BlameNode, key: string | number): BlameNode | undefined {
  return Array.isArray(children) ? children[Number(key)] : children?.get(String(key));
}

export function nodeAt(root: BlameNode | undefined, keys: readonly (string | number)[]): BlameNode | undefined {
  return keys.reduce<BlameNode | undefined>((node, key) => node && childOf(node, key), root);
}
