import { visibleText } from "../../base/visible-text.js";
import { jsonText } from "../../runtime/typescript/json-value.js";

/** A JSON value as an expression. On one line, it is also a literal type. */
export function literal(value: unknown, indent?: number): string {
  const lines = jsonText(value, indent).split("\n").map(visibleText);
  // In an object literal, only a computed `__proto__` is an ordinary key.
  return lines.map((line) => line.replace(/(^ +|[{,])"__proto__":/g, '$1["__proto__"]:')).join("\n");
}

export function propertyName(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : literal(name);
}

/** A doc comment and its newline, or nothing. Whatever the text holds, it can neither end the comment nor direct the compiler. */
export function docComment(paragraphs: readonly (string | undefined)[], indent = ""): string {
  const text = paragraphs
    .map((paragraph) => paragraph?.trim())
    .filter(Boolean)
    .join("\n\n");
  if (text === "") return "";
  const inert = text.replaceAll("*/", "*\\/").replace(/@(?=ts-|internal|jsx)/gi, "\\@");
  const lines = inert.split(/\r\n|[\n\r]/).map((line) => visibleText(line.replaceAll("\t", "  ")));
  if (lines.length === 1) return `${indent}/** ${lines[0]} */\n`;
  return `${indent}/**\n${lines.map((line) => `${indent} * ${line}`.trimEnd()).join("\n")}\n${indent} */\n`;
}
