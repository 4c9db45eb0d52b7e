import type { Generation } from "../language.js";
import type { CodeParts, Member } from "../sections/section-code.js";
import { sectionCodeOf } from "../sections/sections.js";
import type { TypeNames } from "../type-names.js";
import { docComment, propertyName } from "./source-text.js";
import type { ValueTypes } from "./value-types.js";

/** What the spec's sections add to `index.ts`. */
export interface SectionTypes {
  imports: string;
  /** The names of the layers. */
  layers: string[];
  /** They include `AgentMembers`, unless there are none. */
  declarations: string[];
  usesTypes: boolean;
}

export function sectionTypes(
  { spec, manifest }: Generation,
  types: ValueTypes,
  names: TypeNames,
  specifierOf: (module: string) => string,
): SectionTypes {
  const sections = sectionCodeOf(spec);
  const modules = new Set<string>();
  let usesTypes = false;
  const code: CodeParts = {
    spec,
    manifest,
    type(key) {
      usesTypes = true;
      return `types.${types.sections.get(key)}`;
    },
    runtime(module, name) {
      if (module !== "api") modules.add(module);
      return `${namespaceOf(module)}.${name}`;
    },
  };

  const aliases = sections
    .flatMap((section) => Object.entries(section.exports?.typescript(code) ?? {}))
    .map(([name, type]) => `export type ${names.claim(name)} = ${type};\n`);
  const byAgent = manifest.agents.map((name) => ({
    name,
    members: sections.flatMap((section) => section.typescript(code, name)),
  }));
  const members = `/** Each agent's calls on the spec's sections. */\ntype AgentMembers = ${objectOf(byAgent, "")};\n`;
  const imports = [
    ...sections.map(({ name }) => `import { ${name}Layer } from ${specifierOf(`runtime/${name}-layer`)};\n`),
    ...[...modules].map(
      (module) => `import type * as ${namespaceOf(module)} from ${specifierOf(`runtime/${module}`)};\n`,
    ),
  ];
  return {
    imports: imports.join(""),
    layers: sections.map(({ name }) => `${name}Layer`),
    declarations: sections.length > 0 ? [aliases.join(""), members].filter(Boolean) : [],
    usesTypes,
  };
}

/** The underscore keeps `tasks-layer` apart from the layer itself. */
function namespaceOf(module: string): string {
  return module.replaceAll("-", "_");
}

function objectOf(members: readonly Member[], outer: string): string {
  const indent = `${outer}  `;
  const lines = members.map(({ name, about, type, source, members: inner }) => {
    const declaration =
      source?.trimEnd().replaceAll("\n", `\n${indent}`) ??
      `readonly ${propertyName(name)}: ${inner ? objectOf(inner, indent) : type};`;
    return `${docComment([about], indent)}${indent}${declaration}\n`;
  });
  return lines.length > 0 ? `{\n${lines.join("")}${outer}}` : "Record<never, never>";
}
