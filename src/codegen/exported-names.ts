import * as errors from "../runtime/typescript/errors.js";
import type { Spec } from "../spec/definition.js";
import { sectionCodeOf } from "./sections/sections.js";

/** What the calls on pieces and runs give. Both languages export these types, under these names. */
export const RESULT_TYPES = {
  ofPieces: ["Reading", "Versioned", "Written"],
  ofRuns: ["AgentSummary", "NotRestored", "PieceSummary", "Restored", "RolledBack", "RunSummary"],
};

/** What both languages export whatever the spec's own names, which therefore give way to these in both. */
export function sharedNamesOf(spec: Spec): string[] {
  const errors = errorsOf(spec).flatMap(({ names }) => names);
  return ["EventFields", "Fleet", ...RESULT_TYPES.ofPieces, ...RESULT_TYPES.ofRuns, ...errors];
}

/** The errors that generated code exports, by the runtime's module. Both languages give them the same names. */
export function errorsOf(spec: Spec): { module: string; names: string[] }[] {
  // Two sections may share an error, which a module can export only once.
  const seen = new Set<string>();
  const ofSections = sectionCodeOf(spec).map(({ name, errors }) => ({
    module: `${name}-errors`,
    names: errorsIn(errors).filter((error) => !seen.has(error) && seen.add(error)),
  }));
  return [{ module: "errors", names: errorsIn(errors) }, ...ofSections].filter(({ names }) => names.length > 0);
}

function errorsIn(exported: object = {}): string[] {
  const isError = (value: unknown): boolean => typeof value === "function" && value.prototype instanceof Error;
  return Object.entries(exported)
    .flatMap(([name, value]) => (isError(value) ? name : []))
    .sort();
}
