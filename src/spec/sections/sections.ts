import type { Spec } from "../definition.js";
import { handoffsSection } from "./handoffs.js";
import { knowledgeSection } from "./knowledge.js";
import { memorySection } from "./memory.js";
import { phasesSection } from "./phases.js";
import type { Section } from "./section.js";
import { tasksSection } from "./tasks.js";

export const sections: readonly Section[] = [
  tasksSection,
  knowledgeSection,
  phasesSection,
  handoffsSection,
  memorySection,
];

/** Those that are on. */
export function sectionsOf(spec: Spec): Section[] {
  return sections.filter((section) => section.manifest(spec) !== undefined);
}

/** The event types that the spec's sections log. */
export function reservedEventTypes(spec: Spec): string[] {
  return sectionsOf(spec).flatMap(({ eventTypes }) => eventTypes);
}
