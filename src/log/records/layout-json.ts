import { endOfString } from "./parse-json.js";

/** Lays out well-formed JSON again with every token as written: indented, or on one line if `indent` is empty. */
export function layoutJson(text: string, indent: string): string {
  const parts: string[] = [];
  const token = /[{[]\s*[}\]]|[{}[\],:"]|[^\s{}[\],:"]+/g;
  let depth = 0;
  const lineBreak = (): string => (indent ? `\n${indent.repeat(depth)}` : "");
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found === '"') {
      token.lastIndex = endOfString(text, match.index);
      parts.push(text.slice(match.index, token.lastIndex));
    } else if (found === "{" || found === "[") {
      depth++;
      parts.push(found, lineBreak());
    } else if (found === "}" || found === "]") {
      depth--;
      parts.push(lineBreak(), found);
    } else if (found === ",") {
      parts.push(found, lineBreak());
    } else {
      parts.push(found === ":" && indent ? ": " : found.replace(/\s+/, ""));
    }
  }
  return parts.join("");
}
