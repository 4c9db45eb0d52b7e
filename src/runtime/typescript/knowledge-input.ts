import { StateValidationError } from "./errors.js";
import type { Assertion, FactPattern, Scope } from "./knowledge-api.js";
import type { KnowledgeSettings } from "./knowledge-settings.js";
import { MAX_NOTE_LENGTH } from "./limits.js";
import { compileSchema, requireValid, type Validator } from "./schema-validator.js";

/** A fact is a statement, not a document. */
const MAX_FACT_BYTES = 64 * 1024;
const MAX_NAME_LENGTH = 1024;
const STATUSES = ["accepted", "disputed", "outvoted", "superseded", "overruled", "retracted"];

const name = { type: "string", minLength: 1, maxLength: MAX_NAME_LENGTH };
const text = { type: "string" };
const fraction = { type: "number", minimum: 0, maximum: 1 };
const closed = (properties: object, required: string[] = []) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

/** Checks what agents pass in. A misspelt part of a pattern would otherwise match every fact. */
export class KnowledgeInput {
  private readonly settings: KnowledgeSettings;
  private readonly defs: Record<string, unknown>;
  private readonly validators = new Map<string, Validator>();

  constructor(settings: KnowledgeSettings, defs: Record<string, unknown>) {
    this.settings = settings;
    this.defs = defs;
  }

  requireAssertion(fact: Assertion): void {
    const source = { type: ["string", "null"], maxLength: MAX_NOTE_LENGTH };
    const parts = { subject: name, predicate: this.predicate(name), object: true, source, confidence: fraction };
    this.require("a fact", fact, closed(parts, ["subject", "predicate", "object"]));
    const schema = this.settings.predicates.find((each) => each.name === fact.predicate)?.schema;
    if (schema !== undefined) this.require(`a fact of ${fact.predicate}`, fact, { properties: { object: schema } });
  }

  requirePattern(pattern: FactPattern): void {
    const parts = { subject: text, predicate: this.predicate(text), object: true, agent: text, source: text };
    const others = { run: text, id: text, status: { enum: STATUSES }, minConfidence: fraction };
    this.require("a pattern of facts", pattern, closed({ ...parts, ...others }));
  }

  requireScope(scope: Scope): void {
    this.require("a scope of facts", scope, closed({ subject: text, predicate: this.predicate(text) }));
  }

  requireReason(reason: unknown): void {
    this.require("a reason", { reason }, closed({ reason: { type: "string", maxLength: MAX_NOTE_LENGTH } }));
  }

  /** The id of a fact or a conflict, given itself or its id. */
  idOf(given: unknown): string {
    const id = typeof given === "string" ? given : (given as { id?: unknown } | null | undefined)?.id;
    if (typeof id === "string") return id;
    throw new StateValidationError("a conflict", [{ path: ["id"], message: "must be a string" }]);
  }

  private predicate(otherwise: object): object {
    const { onlyDeclared, predicates } = this.settings;
    return onlyDeclared ? { enum: predicates.map((each) => each.name) } : otherwise;
  }

  private require(subject: string, value: unknown, schema: object): void {
    const validator = this.validators.get(subject) ?? compileSchema(schema, this.defs);
    this.validators.set(subject, validator);
    requireValid(subject, value, validator, MAX_FACT_BYTES);
  }
}
