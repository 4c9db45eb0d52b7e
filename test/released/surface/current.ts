import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ensurePython } from "../../../scripts/python.js";
import { packagePath } from "../../../src/base/package-path.js";
import { createProgram } from "../../../src/cli/program.js";
import { connect } from "../../mcp/connect.js";
import { addCommand } from "./command-line.js";
import { addSchema } from "./json-schema.js";
import { Surface } from "./surface.js";
import { addTypeScriptApi } from "./typescript-api.js";

const readJson = (...path: string[]) => JSON.parse(readFileSync(packagePath(...path), "utf8"));

/** Today's public surface. The generated API and the MCP tools are those for the spec in `project`. */
export async function currentSurface(project: string): Promise<Surface> {
  const surface = new Surface();
  addSchema(surface, "spec", readJson("schemas", "state-spec.schema.json"), "input");
  addCommand(surface, "fleetstate", createProgram());
  addContributions(surface);
  addTypeScriptApi(surface, join(project, "generated", "fleet", "index.ts"));
  await addPythonApi(surface, project);
  await addTools(surface, project);
  return surface;
}

function addContributions(surface: Surface): void {
  const { commands, configuration, views, customEditors } = readJson("package.json").contributes;
  for (const { command } of commands) surface.has(`command ${command}`, "(id)");
  for (const { id } of Object.values<any>(views).flat()) surface.has("views", id);
  for (const { viewType } of customEditors) surface.has("editors", viewType);
  for (const { properties } of [configuration].flat()) addSchema(surface, "settings", { properties }, "input");
}

async function addPythonApi(surface: Surface, project: string): Promise<void> {
  const script = join(import.meta.dirname, "python_api.py");
  const output = execFileSync(await ensurePython(), [script], { cwd: project, encoding: "utf8", maxBuffer: 1 << 26 });
  const rows: ["has" | "needs", string, string][] = JSON.parse(output);
  for (const [verb, path, word] of rows) surface[verb](path, word);
}

async function addTools(surface: Surface, project: string): Promise<void> {
  const { client, tools } = await connect(project, ["--agent", "lead"]);
  await client.close();
  for (const { name, inputSchema, outputSchema } of tools) {
    addSchema(surface, `mcp ${name}`, inputSchema, "input");
    addSchema(surface, `mcp ${name}()`, outputSchema, "output");
  }
}
