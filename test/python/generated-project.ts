import { join } from "node:path";
import { generateAccessors } from "../../src/codegen/generate.js";
import { loadSpec, requireValid } from "../../src/spec/spec-file.js";
import { createFolder, type Files } from "../support/workspace.js";

/** A new folder with a spec, by default of the agents `a` and `b`, and its package `fleet_py`. The caller removes it. */
export async function generatedProject(parts: object, files: Files = {}) {
  const generate = [{ language: "python", out: "fleet_py" }];
  const written = { specVersion: 1, name: "test", agents: { a: {}, b: {} }, generate, ...parts };
  const folder = createFolder({ ...files, "state-spec.json": written });
  const loaded = loadSpec(join(folder, "state-spec.json"));
  await generateAccessors(loaded);
  return { folder, spec: requireValid(loaded).spec };
}
