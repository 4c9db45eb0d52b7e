// The manual as it stands on disk: its pages, and the fenced blocks in them.
import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../../src/base/package-path.js";

export interface Block {
  page: string;
  line: number;
  language: string;
  text: string;
  /** A `text` block that stands directly below a program is what that program prints. */
  prints?: string;
}

const FENCED = /^ *```(.*)\n([^]*?)^ *```\n/gm;

export const PAGES = [
  "README.md",
  ...readdirSync(packagePath("docs"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file.replaceAll("\\", "/")}`),
];

const textOf = (page: string) => readFileSync(packagePath(page), "utf8").replaceAll("\r\n", "\n");

export const proseOf = (page: string) => textOf(page).replace(FENCED, "");

/** The cells of every row of every table. */
export const rowsOf = (page: string) =>
  [...proseOf(page).matchAll(/^\|(.*)\|$/gm)].map(([, row]) => row.split(/(?<!\\)\|/).map((cell) => cell.trim()));

function blocksOf(page: string): Block[] {
  const source = textOf(page);
  const blocks: Block[] = [];
  for (const { 1: language, 2: text, index } of source.matchAll(FENCED)) {
    const before = source.slice(0, index);
    const above = before.endsWith("```\n\n") ? blocks.at(-1) : undefined;
    if (language === "text" && above && ["ts", "python"].includes(above.language)) above.prints = text;
    else blocks.push({ page, line: before.split("\n").length, language, text });
  }
  return blocks;
}

export const BLOCKS = PAGES.flatMap(blocksOf);

export const placeOf = ({ page, line }: Block) => `${page}:${line}`;

/** The one block that begins so. */
export function blockStarting(start: string): Block {
  const found = BLOCKS.filter(({ text }) => text.startsWith(start));
  if (found.length !== 1) throw new Error(`${found.length} blocks of the manual begin with ${start}`);
  return found[0];
}
