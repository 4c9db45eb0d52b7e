import * as errors from "../runtime/typescript/errors.js";
import type { Spec } from "../spec/definition.js";
import { sectionCodeOf } from "./sections/sections.js";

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
