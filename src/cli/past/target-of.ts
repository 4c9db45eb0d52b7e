import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isInside } from "../../base/real-path.js";
import type { Subject } from "../../fleet/diagnosis/subject.js";
import { pathInRoot } from "../../fleet/state/outline.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";

/** What was typed, as a piece's name, else a path from the working directory, else one from the root. */
export function targetOf(typed: string, { outline: { root, pieces } }: Subject): string {
  if (pieces.some(({ name }) => name === typed)) return typed;
  // `phase` stands for `@phase`.
  if (pieces.some(({ name }) => name === `@${typed}`)) return `@${typed}`;
  const path = resolve(typed);
  return existsSync(path) && isInside(root, path) ? pathInRoot(root, path) : normalizeTemplate(typed);
}
