import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Spec } from "../../spec/definition.js";
import { errorsOf, RESULT_TYPES, sharedNamesOf } from "../exported-names.js";
import { type GeneratedFiles, type Language, NOTICE, runtimeFolder } from "../language.js";
import { TypeNames } from "../type-names.js";
import { agentsModule, NOT_FOR_PIECES } from "./agents-file.js";
import { attributeNames } from "./attribute-names.js";
import { blueprintSource } from "./blueprint-file.js";
import { modelsModule } from "./models-file.js";
import { docstring, exportList, importList, type Module } from "./source-text.js";
import { valueTypes } from "./value-types.js";

/** A project with a later Python would be told to use its syntax, though the output must also run on 3.10. */
const LATER_SYNTAX = "PYI019, UP007, UP017, UP036, UP040, UP045, UP046, UP047";
/** A formatter that changed these files would make `generate --check` fail. */
const HEADER = `# ${NOTICE}\n# fmt: off\n# isort: skip_file\n# ruff: noqa: RUF100, ${LATER_SYNTAX}\n`;

/** Each captures the one module that is imported from, or else the list of modules that are imported. */
const GENERATED_IMPORT = /^from \.runtime(?:\.(\w+) import| import (.+))/gm;
const OWN_IMPORT = /^ *from \.(?:(\w+) import| import (\([^)]*\)|.+))/gm;

/** Beside the shared names, what the generated modules export or rely on, which no name of the spec's may take. */
const RESERVED_NAMES =
  "Any False Field Literal Mapping Model None Sequence True TypeAlias AsyncEvents AsyncFleet Events".split(" ");

export const python: Language = {
  files(generation) {
    const { spec } = generation;
    const names = new TypeNames([...RESERVED_NAMES, ...sharedNamesOf(spec)], spec);
    const types = valueTypes(spec, names);
    const attributes = attributeNames(Object.keys(spec.state), NOT_FOR_PIECES, "piece");
    const parts = { generation, types, names, attributes };
    const modules = new Map([
      ["agents", agentsModule(parts, "")],
      ["async_agents", agentsModule(parts, "Async")],
      ["models", modelsModule(types)],
    ]);
    const sources: GeneratedFiles = new Map([
      ["__init__.py", initSource(spec, modules)],
      ...Array.from(modules, ([name, { source }]): [string, string] => [`${name}.py`, source]),
      ["blueprint.py", blueprintSource(generation, types, attributes)],
    ]);
    for (const [file, source] of runtimeModules([...sources.values()])) sources.set(file, source);
    return Promise.resolve(new Map(Array.from(sources, ([file, source]) => [file, HEADER + source])));
  },
};

/** Its `__all__` is the package's whole public face. */
function initSource(spec: Spec, modules: ReadonlyMap<string, Module>): string {
  const exported = new Map([
    ...Array.from(modules, ([name, { exported }]) => [name, exported] as const),
    ...errorsOf(spec).map(({ module, names }) => [`runtime.${module.replace("-", "_")}`, names] as const),
    ["runtime.results", RESULT_TYPES.ofPieces],
    ["runtime.run_results", RESULT_TYPES.ofRuns],
  ]);
  const imports = Array.from(exported, ([module, names]) => importList(`.${module}`, names));
  return `${docstring([`Typed accessors for the state of ${spec.name}.`, spec.description])}
${imports.join("")}from .blueprint import BLUEPRINT as _BLUEPRINT
from .runtime.opened_fleet import RootPath as _RootPath

${exportList([...[...exported.values()].flat(), "open_async_fleet", "open_fleet"])}

def open_fleet(root: _RootPath | None = None, run_id: str | None = None) -> Fleet:
    """Opens the fleet's state.

    \`root\` defaults to FLEET_ROOT, else the spec's. \`run_id\` defaults to FLEET_RUN_ID, else the current run.
    """
    return Fleet(_BLUEPRINT, root, run_id)


def open_async_fleet(root: _RootPath | None = None, run_id: str | None = None) -> AsyncFleet:
    """As \`open_fleet\`, with calls to await."""
    return AsyncFleet(_BLUEPRINT, root, run_id)
`;
}

/** The modules that these generated sources import, and all that those bring in. */
function runtimeModules(generated: readonly string[]): [file: string, source: string][] {
  const folder = runtimeFolder("python");
  const modules: [file: string, source: string][] = [];
  // A set's iteration also visits what is added during it.
  const needed = new Set(["__init__", ...generated.flatMap((source) => importsOf(source, GENERATED_IMPORT))]);
  for (const module of needed) {
    const file = join(folder, `${module}.py`);
    // A docstring that holds the user's text may have a line that looks like an import.
    if (!existsSync(file)) continue;
    const source = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
    for (const imported of importsOf(source, OWN_IMPORT)) needed.add(imported);
    modules.push([`runtime/${module}.py`, source]);
  }
  return modules;
}

function importsOf(source: string, statement: RegExp): string[] {
  return [...source.matchAll(statement)].flatMap(
    ([, module, listed = ""]) => module ?? listed.split(",").flatMap((each) => /\w+/.exec(each)?.[0] ?? []),
  );
}
