import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type GeneratedFiles, type Generation, type Language, NOTICE, runtimeFolder } from "../language.js";
import { TypeNames } from "../type-names.js";
import { indexSource, RESERVED_NAMES } from "./index-file.js";
import { literal } from "./source-text.js";
import { valueTypes } from "./value-types.js";

const HEADER = `// ${NOTICE}\n/* eslint-disable */\n\n`;
const EXTENSIONS = { js: ".js", ts: ".ts", none: "" };
const OWN_IMPORT = /(?<= from )"\.\/([\w-]+)\.js"/g;
/** What the generated files import. These bring in the rest, so a module that nothing needs is not copied. */
const ENTRY_MODULES = ["api", "errors", "manifest", "open-generated"];

type Imports = (module: string) => string;

export const typescript: Language = {
  name: "typescript",
  async files(generation) {
    const extension = EXTENSIONS[generation.target.importExtension ?? "js"];
    const imports: Imports = (module) => `"./${module}${extension}"`;
    const names = new TypeNames(RESERVED_NAMES);
    const types = await valueTypes(generation.spec, names);
    const sources: GeneratedFiles = new Map([
      ["index.ts", indexSource(generation, types, names, imports)],
      ["types.ts", types.source],
      ["manifest.ts", manifestSource(generation, imports)],
      ...runtimeModules(ENTRY_MODULES, imports),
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

function runtimeModules(entries: readonly string[], imports: Imports): GeneratedFiles {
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
    files.set(`runtime/${module}.ts`, rewritten);
  }
  return files;
}
