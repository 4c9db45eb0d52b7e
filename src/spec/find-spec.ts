// Apart from the parser, which is slow to load, so that a command can learn cheaply that there is no spec.
import { readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Refusal } from "../base/refusal.js";

export const SPEC_FILE_NAME = "state-spec.json";

export function isSpecFile(path: string): boolean {
  const name = basename(path);
  return name === SPEC_FILE_NAME || name.endsWith(`.${SPEC_FILE_NAME}`);
}

/** The spec in `folder`, or else in the nearest folder above it. */
export function findSpec(folder: string): string | undefined {
  const here = resolve(folder);
  const names = namesIn(here).filter(isSpecFile).sort();
  if (names.includes(SPEC_FILE_NAME)) return join(here, SPEC_FILE_NAME);
  if (names.length > 1) throw new Refusal(`${here} has several specs (${names.join(", ")}). Choose one with --spec.`);
  if (names[0]) return join(here, names[0]);
  return dirname(here) === here ? undefined : findSpec(dirname(here));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
