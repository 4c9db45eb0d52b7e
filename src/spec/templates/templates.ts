import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isReallyInside } from "../../base/real-path.js";
import { messageOf, Refusal } from "../../base/refusal.js";
import { editedText } from "../edits/spec-edit.js";
import { SPEC_FILE_NAME } from "../spec-file.js";
import { empty } from "./empty.js";
import { pipeline } from "./pipeline.js";
import { researchTeam } from "./research-team.js";
import { supervisor } from "./supervisor.js";
import type { Template } from "./template.js";

export type { Template };

export const templates: readonly Template[] = [empty, pipeline, supervisor, researchTeam];

const PACKAGE_JSON = {
  private: true,
  type: "module",
  scripts: { start: "tsx agents/run.ts" },
  dependencies: { zod: "^4.0.0" },
  devDependencies: { "@types/node": "^20.0.0", tsx: "^4.0.0" },
};

/** The spec's text for a fleet of this name. */
export function templateSpec(template: Template, fleetName: string): string {
  return editedText(template.spec, [{ op: "set", path: ["name"], value: fleetName }]);
}

/**
 * Writes a template's spec and agents into a folder, and gives the absolute paths written. If any of them exists,
 * it refuses and writes nothing. Agents get a package.json to run with, unless the folder has one.
 */
export function writeTemplate(template: Template, folder: string): { specFile: string; files: string[] } {
  const root = resolve(folder);
  const specFile = join(root, SPEC_FILE_NAME);
  const contents = new Map([[specFile, templateSpec(template, basename(root) || "fleet")]]);
  for (const [name, source] of Object.entries(template.agents)) contents.set(join(root, "agents", name), source);

  const taken = [...contents.keys()].find(exists);
  if (taken) throw new Refusal(`${taken} already exists, so nothing was written. Move it, or choose another folder.`);
  const outside = [...contents.keys()].find((file) => !isReallyInside(root, file));
  if (outside) throw new Refusal(`${dirname(outside)} is a link that leads out of ${root}, so nothing was written.`);
  const manifest = join(root, "package.json");
  if (contents.size > 1 && !exists(manifest)) contents.set(manifest, `${JSON.stringify(PACKAGE_JSON, null, 2)}\n`);

  try {
    for (const file of contents.keys()) mkdirSync(dirname(file), { recursive: true });
    for (const [file, content] of contents) writeFileSync(file, content, { flag: "wx" });
  } catch (error) {
    throw new Refusal(`Cannot write the template in ${root}. ${messageOf(error)}`);
  }
  return { specFile, files: [...contents.keys()] };
}

/** Unlike `existsSync`, this also sees a link whose target is gone. */
function exists(path: string): boolean {
  try {
    lstatSync(path);
    return true;
  } catch {
    return false;
  }
}
