import type { Concern, WhyGraph, WhyInput, WhyStep } from "../../history/why/why-graph.js";
import { evidenceJson } from "./evidence-text.js";

/** Each key is spelt out, so that what the view comes to need does not become public. */
export function whyJson({ steps, suspect, notes }: WhyGraph): object {
  return {
    steps: steps.map(stepJson),
    suspect: suspect
      ? { step: suspect.step, message: suspect.message, evidence: suspect.evidence.map(evidenceJson) }
      : null,
    notes,
  };
}

function stepJson(step: WhyStep): object {
  const { id, piece = null, file, rev = null, agent = null, run = null, status = null, note = null } = step;
  const { summary, empty = false, truncated = false, event, inputs, concerns } = step;
  return {
    id,
    piece,
    file,
    rev,
    agent,
    run,
    status,
    note,
    summary,
    empty,
    truncated,
    event: event ? evidenceJson(event) : null,
    inputs: inputs.map(inputJson),
    concerns: concerns.map(concernJson),
  };
}

function inputJson({ step, kind, event, inferred, concerns }: WhyInput): object {
  return { step, kind, event: event ? evidenceJson(event) : null, inferred, concerns: concerns.map(concernJson) };
}

function concernJson({ rule, message, evidence }: Concern): object {
  return { rule, message, evidence: evidence.map(evidenceJson) };
}
