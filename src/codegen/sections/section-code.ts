import type { Manifest, SectionName } from "../../runtime/typescript/manifest.js";
import type { JsonSchema, Spec, Target } from "../../spec/definition.js";

/**
 * What one section of the spec adds to generated code. It is asked only while the section is on. The runtimes have its
 * layer in `NAME-layer.ts` and `NAME_layer.py`, and its errors in `NAME-errors.ts` and `NAME_errors.py`.
 */
export interface SectionCode {
  name: SectionName;
  /** The exports of `NAME-errors.ts`, if the section has errors of its own. */
  errors?: object;
  /** Schemas that become types. Each gets its key as its name, unless the spec has taken that. */
  schemas?(spec: Spec): Record<string, JsonSchema>;
  /** What the agent's `me` has: only the calls that it may make. */
  typescript(code: CodeParts, agent: string): Member[];
  python(code: PythonParts, agent: string): Member[];
  /** Types for the generated package to export, by the names that they get unless the spec has taken those. */
  exports?: {
    typescript(code: CodeParts): Record<string, string>;
    python(code: PythonParts): Record<string, string>;
  };
  /** Statements for the editor's preview of an agent's code. */
  preview(spec: Spec, agent: string, language: Target["language"]): string[];
}

/** Each function gives an expression, and sees to its import. */
export interface CodeParts {
  spec: Spec;
  manifest: Manifest;
  /** The type of one of the sections' `schemas`. */
  type(key: string): string;
  /** An export of a module of the runtime, which is named without its extension. */
  runtime(module: string, name: string): string;
}

export interface PythonParts extends CodeParts {
  /** Blocking calls, or their twins for asyncio. */
  flavour: "" | "Async";
  /** As `type`, with dicts allowed in place of models. */
  input(key: string): string;
  typing(name: string): string;
}

export interface Member {
  /** In Python, it must be able to stand as an attribute. */
  name: string;
  about?: string | undefined;
  /** In Python, beside `members`, it is their class's base. */
  type?: string;
  /** The whole declaration of a method, not indented, in place of `type`. */
  source?: string;
  members?: Member[];
}
