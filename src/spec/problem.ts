import type { Finding, Severity } from "../base/finding.js";
import type { JsonPath } from "../base/json-tree.js";
import type { Spec } from "./definition.js";

/** Something wrong with a spec, at a path in its JSON. The parser turns the path into a line and column. */
export interface Problem {
  rule: string;
  severity: Severity;
  message: string;
  path: JsonPath;
  /** Marks the property's name. Otherwise a plain value is marked itself, and an object or a list by its name. */
  atKey?: boolean;
  /** The text that was probably meant, in place of what is marked. */
  likely?: string;
}

export interface SpecFinding extends Finding, Problem {}

export interface RuleContext {
  /** The spec as it is written: no defaults, and with the parts that `Spec` leaves out as unreadable. */
  written: Record<string, unknown>;
  /** Whether anything at or under this path was left out as unreadable. */
  incomplete: (path: JsonPath) => boolean;
}

export type Rule = (spec: Spec, context: RuleContext) => Iterable<Problem>;

export function error(rule: string, path: JsonPath, message: string): Problem {
  return { rule, severity: "error", message, path };
}

export function warning(rule: string, path: JsonPath, message: string): Problem {
  return { rule, severity: "warning", message, path };
}

/** A user's name or value inside a message. */
export function quote(value: unknown): string {
  const json = JSON.stringify(value) ?? "nothing";
  return json.length > 80 ? `${json.slice(0, 79)}…` : json;
}

/** `state.research.writers[0]`. */
export function pathText(path: JsonPath): string {
  return path.map((step, index) => (typeof step === "number" ? `[${step}]` : index ? `.${step}` : step)).join("");
}

/** The value at `path` in parsed JSON. */
export function valueAt(root: unknown, path: JsonPath): unknown {
  let value = root;
  for (const step of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as Record<string | number, unknown>)[step];
  }
  return value;
}
