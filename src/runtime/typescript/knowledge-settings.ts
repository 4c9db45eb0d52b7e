export const KNOWLEDGE_PIECE = "@knowledge";
export const KNOWLEDGE_FORMAT = 1;

export type Settling = "last-write" | "majority" | "arbiter" | "person";

/** `manifest.sections.knowledge`. */
export interface KnowledgeSettings {
  /** Who may assert, with `*` spelt out. The piece's writers also include the arbiters. */
  writers: string[];
  onlyDeclared: boolean;
  predicates: PredicateSettings[];
}

export interface PredicateSettings {
  name: string;
  /** Absent if the predicate holds many values, which cannot conflict. */
  settle?: Settling;
  arbiter?: string;
  /** Whose repeated assertions count once. */
  voters: "agent" | "invocation";
  /** A pattern for the subjects that must have it. `{}` is every subject. */
  requiredOf?: { predicate?: string; object?: unknown };
  schema?: unknown;
}

/** How a message names one predicate of one subject. */
export function slotText(subject: string, predicate: string): string {
  return `${JSON.stringify(predicate)} of ${JSON.stringify(subject)}`;
}
