import type { Node } from "jsonc-parser";

/** A text that is being edited, and the habits that new lines follow. */
export interface Source {
  text: string;
  eol: string;
  /** One level of indentation. */
  indent: string;
}

export function sourceOf(text: string, root?: Node): Source {
  const indents = (root?.children ?? []).map((child) => indentationAt(text, child.offset));
  const base = root ? indentationAt(text, root.offset).length : 0;
  return { text, eol: /\r\n?|\n/.exec(text)?.[0] ?? "\n", indent: indents.find(Boolean)?.slice(base) || "  " };
}

/** The spaces and tabs that begin the line of this offset. */
export function indentationAt(text: string, offset: number): string {
  const blanks = /[ \t]*/y;
  blanks.lastIndex = lineStart(text, offset);
  return blanks.exec(text)?.[0] ?? "";
}

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
  return start;
}
