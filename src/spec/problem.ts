import { cutText } from "../base/cut-text.js";
import type { Finding, Severity } from "../base/finding.js";
import type { JsonPath } from "../base/json-tree.js";
import type { Spec } from "./definition.js";
import type { SpecEdit } from "./edits/spec-edit.js";

/** Something wrong with a spec, at a path in its JSON. The parser turns the path into a line and column. */
export interface Problem {
  rule: string;
  severity: Severity;
  message: string;
  path: JsonPath;
  /** Marks the property's name. Otherwise a plain value is marked itself, and an object or a list by its name. */
  atKey?: boolean;
  /** Ways to mend it, the likeliest first. */
  fixes?: Fix[];
}

export interface Fix {
  title: string;
  edits: SpecEdit[];
}

export interface SpecFinding extends Finding, Problem {}

export interface RuleContext {
  /** The spec as it is written: no defaults, and with the parts that `Spec` leaves out as unreadable. */
  written: Record<string, unknown>;
  /** Whether anything at or under this path was left out as unreadable. */
  incomplete: (path: JsonPath) => boolean;
}

export type Rule = (spec: Spec, context: RuleContext) => Iterable<Problem>;

/** A fix, or what a condition leaves in its place when it does not apply. */
export type Offer = Fix | false | undefined | "";

export function error(rule: string, path: JsonPath, message: string, ...offers: Offer[]): Problem {
  const fixes = offers.filter((offer) => typeof offer === "object");
  return { rule, severity: "error", message, path, ...(fixes.length > 0 && { fixes }) };
}

export function warning(rule: string, path: JsonPath, message: string, ...offers: Offer[]): Problem {
  return { ...error(rule, path, message, ...offers), severity: "warning" };
}

export function setFix(path: JsonPath, value: unknown, title = `Change to ${quote(value)}`): Fix {
  return { title, edits: [{ op: "set", path, value }] };
}

export function removeFix(path: JsonPath, title = `Remove ${quote(path.at(-1))}`): Fix {
  return { title, edits: [{ op: "remove", path }] };
}

export function renameFix(path: JsonPath, name: string): Fix {
  return { title: `Change to ${quote(name)}`, edits: [{ op: "rename", path, name }] };
}

/** A user's name or value inside a message. */
export function quote(value: unknown): string {
  return cutText(JSON.stringify(value) ?? "nothing", 80);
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
