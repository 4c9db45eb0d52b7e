// What a rule describes, as findings and Why both give it.
import type { Evidence } from "./check-finding.js";
import { labelOf } from "./phrases.js";
import type { Description } from "./rule.js";
import type { Step } from "./step.js";

export function sentenceOf({ sentence, inferred }: Description, repeats?: string): string {
  return `${[sentence, inferred && `inferred ${inferred}`, repeats].filter(Boolean).join("; ")}.`;
}

export function evidenceAt(step: Step): Evidence {
  return { label: labelOf(step), file: step.log, line: step.line, offset: step.offset, time: step.time };
}

export function evidenceOf({ evidence }: Description): Evidence[] {
  const steps = [...new Set(evidence)].filter((step) => step !== undefined);
  return steps.sort((a, b) => a.order - b.order).map(evidenceAt);
}
