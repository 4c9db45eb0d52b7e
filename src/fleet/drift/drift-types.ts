import type { Problem, SpecFinding } from "../../spec/problem.js";

/** The one rule whose remedy is to generate, and not to edit the spec. */
export const ACCESSORS_OUTDATED = "accessors-outdated";

export interface DriftProblem extends Problem {
  /** One place on disk that shows it. The path is absolute, and the line is 0 if it is not known. */
  evidence?: { file: string; line: number };
}

export interface DriftFinding extends SpecFinding, DriftProblem {}

export interface DriftReport {
  findings: DriftFinding[];
  /** What was only sampled, or not compared at all. */
  notes: string[];
}
