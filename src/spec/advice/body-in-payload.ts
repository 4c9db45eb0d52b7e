import type { Spec } from "../definition.js";
import type { SpecEdit } from "../edits/spec-edit.js";
import { type Field, fieldSearch, ownFields, resolved, typesOf } from "../fields-of.js";
import { type Fix, type Problem, quote, setFix, valueAt, warning } from "../problem.js";
import { wordsOf } from "./words.js";

const BODY_NAME =
  /(^| )(article|base64|body|completion|contents?|document|draft|html|markdown|prompt|response|transcript|(article|document|full|page|prompt|raw|response) (text|output))$/;
const CONVERSATION_NAME = /(^| )(messages|conversation|transcript|chat history)$/;
/** Text with a limit of at most this many characters is a summary. */
const LONGEST_SUMMARY = 4096;
const OFFERED_LIMIT = 500;

export function* bodyInPayload(spec: Spec): Iterable<Problem> {
  const sharedBody = fieldSearch(spec.$defs, isBody);
  for (const [type, { schema }] of Object.entries(spec.events.types)) {
    const outer = { path: ["events", "types", type, "schema"], schema };
    const own = ownFields(outer, spec.$defs).filter(isBody);
    for (const field of own) {
      const limit = typesOf(field.schema).includes("string") && limitFix(field);
      yield { ...advice(field, `every ${quote(type)} event`, removalFix(spec, field), limit), atKey: true };
    }
    // A definition may serve pieces too, so it is the event's use of it that is marked, and nothing is offered.
    const shared = own.length === 0 && sharedBody(outer);
    if (shared) yield advice({ ...shared, path: outer.path }, `every ${quote(type)} event`);
  }
  for (const [name, schema] of Object.entries(spec.events.fields)) {
    const field = { name, path: ["events", "fields", name], schema: resolved(schema, spec.$defs) };
    if (isBody(field)) yield advice(field, "every event", removalFix(spec, field));
  }
}

function isBody({ name, schema }: Field): boolean {
  const types = typesOf(schema);
  if (types.includes("array")) return CONVERSATION_NAME.test(wordsOf(name)) && schema.maxItems === undefined;
  if (!types.includes("string") || [schema.enum, schema.const, schema.format, schema.pattern].some(Boolean))
    return false;
  if (typeof schema.maxLength === "number" && schema.maxLength <= LONGEST_SUMMARY) return false;
  return schema.contentEncoding !== undefined || BODY_NAME.test(wordsOf(name));
}

function advice({ name, path }: Field, where: string, ...fixes: (Fix | false)[]): Problem {
  const message = `${quote(name)} looks like a whole body. In ${where} it would swell the log and slow every search, and a long one would be refused. Pass it to emit's "attach", or keep it in a piece.`;
  return warning("body-in-payload", path, message, ...fixes);
}

function limitFix({ path }: Field): Fix {
  return setFix([...path, "maxLength"], OFFERED_LIMIT, `Limit it to ${OFFERED_LIMIT} characters`);
}

function removalFix(spec: Spec, { name, path }: Field): Fix {
  const required = [...path.slice(0, -2), "required"];
  const names = valueAt(spec, required);
  const edits: SpecEdit[] = [{ op: "remove", path }];
  if (Array.isArray(names)) edits.push({ op: "set", path: required, value: names.filter((each) => each !== name) });
  return { title: `Remove ${quote(name)}, to attach it instead`, edits };
}
