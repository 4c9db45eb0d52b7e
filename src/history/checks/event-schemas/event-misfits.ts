import type { Problem } from "../../../runtime/typescript/problem.js";
import { compileSchema } from "../../../runtime/typescript/schema-validator.js";
import type { Spec } from "../../../spec/definition.js";
import type { Source, Step } from "../step.js";
import { payloadCheck } from "./payload-check.js";

export type EventSchemas = Pick<Spec["events"], "types" | "fields"> & Pick<Spec, "$defs">;

/** `part` is `payload` or `field NAME`. */
type OnMisfit = (step: Step, part: string, problem: Problem) => void;

/** Undefined if the spec holds no event to a schema. */
export function eventSchemasOf({ events: { types, fields }, $defs }: Spec): EventSchemas | undefined {
  const hasAny = Object.keys(fields).length > 0 || Object.values(types).some(({ schema }) => schema !== undefined);
  return hasAny ? { types, fields, $defs } : undefined;
}

/** Holds each event to the schemas of its type and of its optional fields. */
export function eventCheck(schemas: EventSchemas, misfit: OnMisfit): (step: Step) => void {
  const types = new Map<string | undefined, { version: number; check: ReturnType<typeof payloadCheck> }>();
  for (const [name, { version, schema }] of Object.entries(schemas.types)) {
    if (schema !== undefined) types.set(name, { version, check: payloadCheck(schema, schemas.$defs) });
  }
  const fields = Object.entries(schemas.fields).map(([name, schema]) => ({
    name,
    validate: compileSchema(schema, schemas.$defs),
  }));

  function checkPayload(step: Step, source: Source): void {
    const type = types.get(step.type);
    const problem = type?.check(source);
    // An event of an older version was written for an older schema.
    if (type && problem && (source.record().event_version ?? type.version) === type.version)
      misfit(step, "payload", problem);
  }

  function checkFields(step: Step, source: Source): void {
    // The accessors give all the events of an invocation the same fields.
    if (source.isOwn && step.action !== "start") return;
    const record = source.record();
    for (const { name, validate } of fields) {
      const problem = Object.hasOwn(record, name) ? validate(record[name])[0] : undefined;
      if (problem) misfit(step, `field ${name}`, problem);
    }
  }

  return (step) => {
    if (!step.source || step.source.fits) return;
    checkPayload(step, step.source);
    if (fields.length > 0) checkFields(step, step.source);
  };
}
