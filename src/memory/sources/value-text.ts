import { isObject } from "../../runtime/typescript/json-value.js";

/** A JSON value as prose, which a model reads better than brackets: a line for each field, a paragraph for each object. */
export function valueText(value: unknown): string {
  const lines: string[] = [];
  addLines(value, "", lines);
  return lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

function addLines(value: unknown, label: string, lines: string[]): void {
  if (Array.isArray(value)) {
    for (const item of value) {
      addLines(item, label, lines);
      if (typeof item === "string" && item.includes(" ")) lines.push("");
    }
  } else if (isObject(value)) {
    if (label && lines.at(-1) !== "") lines.push(`${label}:`);
    for (const [key, field] of Object.entries(value)) addLines(field, key, lines);
    lines.push("");
  } else if (value !== null && value !== "") {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    lines.push(label ? `${label}: ${text}` : text);
  }
}
