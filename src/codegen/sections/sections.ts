import { sectionsOf } from "../../spec/sections/sections.js";
import type { JsonSchema, Spec } from "../../spec/definition.js";
import { handoffsCode } from "./handoffs.js";
import { knowledgeCode } from "./knowledge.js";
import { memoryCode } from "./memory.js";
import { phasesCode } from "./phases.js";
import type { SectionCode } from "./section-code.js";
import { tasksCode } from "./tasks.js";

const SECTIONS: readonly SectionCode[] = [tasksCode, knowledgeCode, phasesCode, handoffsCode, memoryCode];

/** The code of the sections that are on. */
export function sectionCodeOf(spec: Spec): SectionCode[] {
  const on = sectionsOf(spec).map(({ name }) => name);
  return SECTIONS.filter(({ name }) => on.includes(name));
}

export function sectionSchemasOf(spec: Spec): [key: string, schema: JsonSchema][] {
  return sectionCodeOf(spec).flatMap((section) => Object.entries(section.schemas?.(spec) ?? {}));
}
