import { isObject, jsonText } from "../../runtime/typescript/json-value.js";

const LINE_LENGTH = 120;
/** What would end a line, change the direction of the text, or stop the file from being UTF-8. */
const UNSEEN = /[\p{Cc}\p{Cs}\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/gu;

/** Python source inside a value that is otherwise data. */
export class Code {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

/** A JSON value as an expression on one line. */
export function literal(value: unknown): string {
  if (value instanceof Code) return value.source;
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (isObject(value)) {
    const members = Object.entries(value).map(([key, item]) => `${literal(key)}: ${literal(item)}`);
    return `{${members.join(", ")}}`;
  }
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  return escapeUnseen(jsonText(value));
}

/** The same, broken over lines where it is long. `taken` is how much of its first line is used already. */
export function laidOut(value: unknown, indent = "", taken = 0): string {
  const flat = literal(value);
  if (taken + flat.length < LINE_LENGTH || typeof value !== "object" || value === null || value instanceof Code) {
    return flat;
  }
  const inner = `${indent}    `;
  const lines = Object.entries(value).map(([key, item]) => {
    const start = inner + (Array.isArray(value) ? "" : `${literal(key)}: `);
    return `${start}${laidOut(item, inner, start.length)},\n`;
  });
  return `${flat.at(0)}\n${lines.join("")}${indent}${flat.at(-1)}`;
}

/** A docstring and its newline, or nothing. Whatever the text holds, it cannot end the string. */
export function docstring(paragraphs: readonly (string | undefined)[], indent = ""): string {
  const text = [...new Set(paragraphs.map((paragraph) => paragraph?.trim()).filter(Boolean))].join("\n\n");
  if (text === "") return "";
  // Even as an escape, half of a surrogate pair in a class's docstring stops the import.
  const inert = text.replace(/\\|"(?="|$)/g, "\\$&").replace(/\p{Cs}/gu, "\ufffd");
  const lines = inert.split(/\r\n|[\n\r]/).map((line) => escapeUnseen(line.trimEnd()));
  if (lines.length === 1) return `${indent}"""${lines[0]}"""\n`;
  const indented = lines.map((line, index) => (index === 0 || line === "" ? line : indent + line));
  return `${indent}"""${indented.join("\n")}\n${indent}"""\n`;
}

/** A class. Its members end in newlines. */
export function classSource(header: string, about: readonly (string | undefined)[], members: string[]): string {
  const body = [docstring(about, "    "), members.join("")].filter(Boolean).join("\n");
  return `class ${header}:\n${body || "    pass\n"}`;
}

/** A generated module, and the names in it that the package exports. */
export interface Module {
  source: string;
  exported: string[];
}

export function exportList(names: readonly string[]): string {
  return `__all__ = ${laidOut(inOrder(names), "", "__all__ = ".length)}\n`;
}

/** Nothing, if there are no names. */
export function importList(module: string, names: readonly string[]): string {
  const lines = inOrder(names).map((name) => `    ${name},\n`);
  return lines.length > 0 ? `from ${module} import (\n${lines.join("")})\n` : "";
}

function inOrder(names: readonly string[]): string[] {
  return names.toSorted((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
}

/** As linters want it: constants first, and numbers by their value. */
function sortKey(name: string): string {
  const isConstant = name.length > 1 && name === name.toUpperCase();
  return (isConstant ? "0" : "1") + name.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
}

function escapeUnseen(text: string): string {
  return text.replace(UNSEEN, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Collects the names that a module uses, so that it imports those and no others. */
export class Imports {
  private readonly names = new Map<string, Set<string>>();

  /** Gives the name back, to be used in place. */
  use(module: string, name: string): string {
    this.names.set(module, (this.names.get(module) ?? new Set()).add(name));
    return name;
  }

  source(): string {
    const modules = [...this.names.keys()].sort();
    const groupOf = (module: string): number => (module.startsWith(".") ? 2 : module === "pydantic" ? 1 : 0);
    const line = (module: string): string =>
      `from ${module} import ${[...(this.names.get(module) ?? [])].sort().join(", ")}\n`;
    const groups = [0, 1, 2].map((group) => modules.filter((module) => groupOf(module) === group).map(line));
    return ["from __future__ import annotations\n", ...groups.map((lines) => lines.join(""))]
      .filter(Boolean)
      .join("\n");
  }
}
