import { limitText, MAX_DEPTH, MAX_JSON_BYTES } from "./limits.js";
import type { Problem } from "./problem.js";

/** From here up JavaScript prints an exponent, so that every reader takes the number for a float. */
const PRINTED_AS_FLOAT = 1e21;

export const UNSAFE_INTEGER = "is an integer beyond ±(2^53 - 1), which JavaScript would round. Store it as a string";

export function isUnsafeInteger(value: number): boolean {
  const size = Math.abs(value);
  return size > Number.MAX_SAFE_INTEGER && size < PRINTED_AS_FLOAT;
}

/**
 * The first part of a value that would not come back from a JSON file as it went in, or that passes a limit.
 * A property whose value is `undefined` counts as absent. The walk stops at the limits, so a cycle or a huge value is refused quickly.
 */
export function plainJsonProblem(value: unknown, maxBytes = MAX_JSON_BYTES): Problem | undefined {
  let leastBytes = 0;

  function visit(item: unknown, depth: number): Problem | undefined {
    leastBytes += typeof item === "string" ? item.length + 2 : 1;
    if (leastBytes > maxBytes) return tooLarge(maxBytes);
    if (typeof item !== "object" || item === null) return problemOf(scalarFault(item));
    if (depth >= MAX_DEPTH) return problemOf(TOO_DEEP);

    if (Array.isArray(item)) {
      for (let index = 0; index < item.length; index++) {
        const problem = visit(item[index], depth + 1);
        if (problem) return inside(index, problem);
      }
      return undefined;
    }
    if (!isPlain(item))
      return problemOf(`is an instance of ${classOf(item)}, which JSON cannot hold. Convert it first`);
    for (const key of Object.keys(item)) {
      const member = (item as Record<string, unknown>)[key];
      if (member === undefined) continue;
      leastBytes += key.length + 3;
      const problem = visit(member, depth + 1);
      if (problem) return inside(key, problem);
    }
    return undefined;
  }

  const problem = visit(value, 0);
  const concernsWhole = problem && (leastBytes > maxBytes || problem.message === TOO_DEEP);
  return concernsWhole ? { path: [], message: problem.message } : problem;
}

const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep, or contains itself`;

export function tooLarge(maxBytes: number): Problem {
  return { path: [], message: `is larger than the limit of ${limitText(maxBytes)}` };
}

function scalarFault(value: unknown): string | undefined {
  if (value === null || typeof value === "string" || typeof value === "boolean") return undefined;
  if (value === undefined) return "is undefined, which JSON cannot hold. Use null";
  if (typeof value !== "number") return `is a ${typeof value}, which JSON cannot hold`;
  if (!Number.isFinite(value)) return `is ${value}, which JSON cannot hold`;
  return isUnsafeInteger(value) ? UNSAFE_INTEGER : undefined;
}

/** Compares by the prototype's own prototype, so that objects from another realm (a `vm`, Jest) are plain too. */
function isPlain(object: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(object);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

function classOf(object: object): string {
  return (Object.getPrototypeOf(object) as { constructor?: { name?: string } }).constructor?.name || "a class";
}

function problemOf(message: string | undefined): Problem | undefined {
  return message === undefined ? undefined : { path: [], message };
}

function inside(step: string | number, problem: Problem): Problem {
  problem.path.unshift(step);
  return problem;
}
