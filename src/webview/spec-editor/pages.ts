import type { JsonPath } from "../../base/json-tree.js";
import type { Page } from "./page.js";
import { eventsStep } from "./steps/events.js";
import { filesStep } from "./steps/files.js";
import { handoffsStep } from "./steps/handoffs.js";
import { knowledgeStep } from "./steps/knowledge.js";
import { locksStep } from "./steps/locks.js";
import { memoryStep } from "./steps/memory.js";
import { phasesStep } from "./steps/phases.js";
import { reviewStep } from "./steps/review.js";
import { startStep } from "./steps/start.js";
import { stateStep } from "./steps/state.js";
import { tasksStep } from "./steps/tasks.js";
import { codeView } from "./views/code.js";
import { diagramView } from "./views/diagram.js";
import { gridView } from "./views/grid.js";

/** One for each section that `{}` switches on. */
export const SECTION_STEPS: readonly Page[] = [tasksStep, knowledgeStep, phasesStep, handoffsStep];

/** The walk through a design, in order. */
export const STEPS: readonly Page[] = [
  startStep,
  stateStep,
  filesStep,
  locksStep,
  eventsStep,
  memoryStep,
  ...SECTION_STEPS,
  reviewStep,
];

/** Ways of looking at the whole design. */
export const VIEWS: readonly Page[] = [diagramView, gridView, codeView];

/** Whatever no step claims is on the first page, so a new field of the spec always has a form. */
export function pageShowing(path: JsonPath): Page {
  if (path.length === 0) return reviewStep;
  return STEPS.find((step) => step.shows?.(path)) ?? startStep;
}
