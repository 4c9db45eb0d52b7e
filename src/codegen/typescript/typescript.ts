import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sharedNamesOf } from "../exported-names.js";
import { type GeneratedFiles, type Generation, type Language, NOTICE, runtimeFolder } from "../language.js";
import { TypeNames } from "../type-names.js";
import { indexSource, RESERVED_NAMES } from "./index-file.js";
import { literal } from "./source-text.js";
import { valueTypes } from "./value-types.js";

const HEADER = `// ${NOTICE}\n/* eslint-disable */\n\n`;
const EXTENSIONS = { js: ".js", ts: ".ts", none: "" };
const RUNTIME = "runtime/";
const OWN_IMPORT = /(?<= from )"\.\/([\w-]+)\.js"/g;

type Imports = (module: string) => string;

export const typescript: Language = {
  async files(generation) {
    const extension = EXTENSIONS[generation.target.importExtension ?? "js"];
    const specifierOf: Imports = (module) => `"./${module}${extension}"`;
    // What the generated files import brings in the rest, so a module that nothing needs is not copied.
    const entries = new Set<string>();
    const imports: Imports = (module) => {
      if (module.startsWith(RUNTIME)) entries.add(module.slice(RUNTIME.length));
      return specifierOf(module);
    };
    const names = new TypeNames([...RESERVED_NAMES, ...sharedNamesOf(generation.spec)], generation.spec);
    const types = await valueTypes(generation.spec, names);
    const sources: GeneratedFiles = new Map([
      ["index.ts", indexSource(generation, types, names, imports)],
      ["types.ts", types.source],
      ["manifest.ts", manifestSource(generation, imports)],
      ...runtimeModules(entries, specifierOf),
    ]);
    return new Map(Array.from(sources, ([file, source]) => [file, HEADER + source]));
  },
};

function manifestSource({ manifest, origin }: Generation, imports: Imports): string {
  return `import type { Manifest, Origin } from ${imports("runtime/manifest")};

export const origin: Origin = ${literal(origin, 2)};

export const manifest: Manifest = ${literal(manifest, 2)};
`;
}

function runtimeModules(entries: Iterable<string>, imports: Imports): GeneratedFiles {
  const folder = runtimeFolder("typescript");
  const files: GeneratedFiles = new Map();
  // A set's iteration also visits what is added during it.
  const needed = new Set(entries);
  for (const module of needed) {
    const source = readFileSync(join(folder, `${module}.ts`), "utf8").replaceAll("\r\n", "\n");
    const rewritten = source.replace(OWN_IMPORT, (_specifier, imported: string) => {
      needed.add(imported);
      return imports(imported);
    });
    files.set(`${RUNTIME}${module}.ts`, rewritten);
  }
  return files;
}
