import type { EmitOptions } from "./api.js";
import { StateValidationError, UsageError } from "./errors.js";
import { BUILT_IN_EVENTS } from "./event.js";
import { cloneJson, getOwn } from "./json-value.js";
import { MAX_LINE_BYTES } from "./limits.js";
import type { Manifest } from "./manifest.js";
import { bytesProblem, textProblem } from "./piece-format.js";
import { compileSchema, requireValid, type Validator } from "./schema-validator.js";
import type { LiveInvocation } from "./live-invocation.js";

/** Fields go on every event, and this leaves room in the line for the rest. */
const MAX_FIELD_BYTES = MAX_LINE_BYTES / 16;

/** What a spec allows in the log: its own types of event, and the fields on each. */
export class EventTypes {
  private readonly manifest: Manifest;
  private readonly validators = new Map<unknown, Validator>();

  constructor(manifest: Manifest) {
    this.manifest = manifest;
  }

  /** A copy of an agent's fields, without the undefined ones. */
  checkedFields(given: object | undefined): Record<string, unknown> | undefined {
    const entries = Object.entries(given ?? {}).filter(([, value]) => value !== undefined);
    if (entries.length === 0) return undefined;
    const fields = Object.fromEntries(entries);
    const schema = { properties: this.manifest.events.fields, additionalProperties: false };
    requireValid("events.fields", fields, compileSchema(schema, this.manifest.$defs), MAX_FIELD_BYTES);
    return cloneJson(fields);
  }

  emit(invocation: LiveInvocation, type: string, payload: unknown, { attach }: EmitOptions): void {
    invocation.requireOpen();
    const declared = this.declaration(type);
    requireValid(`event ${type}`, payload, this.validatorOf(declared?.schema ?? true), MAX_LINE_BYTES);

    const bodies = Object.entries(attach ?? {}).map(([name, body]) => [name, bytesOf(name, body)] as const);
    const blobs = bodies.map(
      ([name, bytes]) => [name, { blob: invocation.store.putBlob(bytes), bytes: bytes.length }] as const,
    );
    const attachments = blobs.length > 0 ? Object.fromEntries(blobs) : undefined;
    invocation.log(type, payload, { event_version: declared?.version, attachments });
  }

  /** A spec that declares no types allows any. */
  private declaration(type: string): Manifest["events"]["types"][string] | undefined {
    if (typeof type !== "string" || type === "")
      throw new UsageError("An event's type must be a string that is not empty.");
    if (BUILT_IN_EVENTS.includes(type) || this.manifest.events.reserved?.includes(type))
      throw new UsageError(`The accessors log ${type} themselves. Choose another type.`);
    const { types } = this.manifest.events;
    const declared = getOwn(types, type);
    if (declared || Object.keys(types).length === 0) return declared;
    throw new UsageError(
      `The spec's events.types has no ${JSON.stringify(type)}. It has: ${Object.keys(types).join(", ")}.`,
    );
  }

  private validatorOf(schema: unknown): Validator {
    const validator = this.validators.get(schema) ?? compileSchema(schema, this.manifest.$defs);
    this.validators.set(schema, validator);
    return validator;
  }
}

function bytesOf(name: string, body: string | Uint8Array): Uint8Array {
  const bytes = typeof body === "string" ? Buffer.from(body) : body;
  const problem = (typeof body === "string" ? textProblem(body) : undefined) ?? bytesProblem(bytes);
  if (problem) throw new StateValidationError(`attachment ${name}`, [problem]);
  return bytes;
}
