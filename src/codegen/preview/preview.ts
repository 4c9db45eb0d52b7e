import type { Spec, Target } from "../../spec/definition.js";
import { type AgentCalls, callsOf } from "./calls.js";
import { pythonPreview } from "./python.js";
import { typescriptPreview } from "./typescript.js";

type Language = Target["language"];

export const PREVIEW_LANGUAGES: readonly { value: Language; label: string; print: (calls: AgentCalls) => string }[] = [
  { value: "typescript", label: "TypeScript", print: typescriptPreview },
  { value: "python", label: "Python", print: pythonPreview },
];

/** A program that makes one call on each piece that the agent may use, and emits each type of event. */
export function previewCode(spec: Spec, agent: string, language: Language): string {
  return PREVIEW_LANGUAGES.find(({ value }) => value === language)?.print(callsOf(spec, agent)) ?? "";
}
