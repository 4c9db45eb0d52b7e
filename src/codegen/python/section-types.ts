import type { Member, PythonParts } from "../sections/section-code.js";
import { sectionCodeOf } from "../sections/sections.js";
import type { TypeNames } from "../type-names.js";
import { classSource, docstring } from "./source-text.js";

/** What the spec's sections add to an agent's `me`: the members of its class, and the classes that those need. */
export function sectionMembers(
  code: PythonParts,
  agent: string,
  names: TypeNames,
): { members: string[]; classes: string[] } {
  const classes: string[] = [];

  function declaration({ name, about, type, source, members }: Member): string {
    if (source !== undefined) return `    ${source.trimEnd().replace(/\n(?!\n)/g, "\n    ")}\n`;
    if (!members) return `    ${name}: ${type}\n${docstring([about], "    ")}`;
    const className = names.claim(`${code.flavour} ${agent} ${name}`);
    classes.push(classSource(type ? `${className}(${type})` : className, [], members.map(declaration)));
    return declaration({ name, about, type: className });
  }

  const members = sectionCodeOf(code.spec).flatMap((section) => section.python(code, agent));
  return { members: members.map(declaration), classes };
}

/** The aliases that the sections export, by name. */
export function sectionAliases(code: PythonParts, names: TypeNames): Map<string, string> {
  const wanted = sectionCodeOf(code.spec).flatMap((section) => Object.entries(section.exports?.python(code) ?? {}));
  return new Map(wanted.map(([name, type]) => [names.claim(name), type]));
}
