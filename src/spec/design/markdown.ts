import { visibleText } from "../../base/visible-text.js";
import { agentLabel } from "./diagram.js";

/** A paragraph, heading or table of a page, or nothing. */
export type Block = string | undefined;

export function mermaidBlock(chart: string): Block {
  return `\`\`\`mermaid\n${chart}\n\`\`\``;
}

export function section(title: string, blocks: Block[]): Block[] {
  return blocks.some(Boolean) ? [`## ${title}`, ...blocks] : [];
}

export function table(header: string[], rows: Block[][]): Block {
  if (rows.length === 0) return undefined;
  const lines = [header, header.map(() => "---"), ...rows.map((row) => row.map(plain))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function names(list: string[]): string {
  return list.map(agentLabel).join(", ") || "none";
}

/** A user's text on one line, with nothing in it that Markdown would read as markup. */
export function plain(text = ""): string {
  return visibleText(text.replace(/\s+/g, " ").trim())
    .replace(/[\\`*[\]<>|~#&$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)/gu, "\\$&")
    .replace(/^(\d*)([-+=]|(?<=\d)[.)](?= |$))/, "$1\\$2");
}
