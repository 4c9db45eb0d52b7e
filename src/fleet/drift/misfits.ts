import type { JsonPath } from "../../base/json-tree.js";
import { countOf } from "../../base/quantities.js";
import type { Problem as ValueProblem } from "../../runtime/typescript/problem.js";
import { schemaOfSamples } from "../../spec/infer/schema-of.js";
import { type Fix, quote, setFix, valueAt } from "../../spec/problem.js";
import { type SchemaPlace, schemaPlace } from "./schema-place.js";

const MAX_KINDS = 10;
const MAX_EXAMPLES = 20;

/** One way in which stored values break a schema, and how many do. */
export interface Misfit {
  place: SchemaPlace;
  message: string;
  count: number;
  /** The spec that was last generated allowed it. */
  isNew: boolean;
  /** Some of the offending parts. They may be secrets, so no message holds them. */
  examples: unknown[];
  evidence: { file: string; line: number };
}

/** Counts the problems of many values against the schema at `start` in the spec, by kind. */
export class Misfits {
  private readonly kinds = new Map<string, Misfit>();

  constructor(
    private readonly spec: unknown,
    private readonly start: JsonPath,
  ) {}

  add(value: unknown, problem: ValueProblem, isNew: boolean, evidence: () => Misfit["evidence"]): void {
    const place = schemaPlace(this.spec, this.start, problem.path);
    const id = JSON.stringify([place.steps, problem.message]);
    let misfit = this.kinds.get(id);
    if (!misfit && this.kinds.size >= MAX_KINDS) return;
    misfit ??= { place, message: problem.message, count: 0, isNew, examples: [], evidence: evidence() };
    this.kinds.set(id, misfit);
    misfit.count++;
    if (misfit.examples.length < MAX_EXAMPLES) misfit.examples.push(valueAt(value, problem.path));
  }

  all(): Misfit[] {
    return [...this.kinds.values()];
  }
}

/** `"source" is now required, and 3 stored findings lack it`. `noun` is what one whole value is called. */
export function misfitText({ place: { steps }, message, count, isNew }: Misfit, state: string, noun: string): string {
  const inList = steps.includes(null);
  const list = inList ? steps.slice(0, steps.lastIndexOf(null)).findLast((step) => step !== null) : undefined;
  const field = steps.at(-1);

  let subject = `The ${noun}`;
  if (typeof field === "string") subject = quote(field);
  else if (inList) subject = list ? `Each item of ${quote(list)}` : "Each item";

  // A list with a plural name says what its items are.
  let those = countOf(count, `${state} ${inList ? "item" : noun}`);
  if (list?.endsWith("s")) those = count === 1 ? `1 of the ${state} ${list}` : countOf(count, "", `${state} ${list}`);

  let verbs = ["breaks that", "break that"];
  if (message === "is required") verbs = ["lacks it", "lack it"];
  else if (message.startsWith("is not allowed")) verbs = ["has it", "have it"];

  const rule = isNew ? message.replace(/^(is|must) /, "$1 now ").replace("is now not", "is no longer") : message;
  return `${subject} ${rule}, and ${those} ${verbs[count === 1 ? 0 : 1]}`;
}

/** The keyword that the values break, as near as can be told, and a change to it that would let them in. */
export function misfitRemedy(
  spec: unknown,
  { place, message, examples }: Misfit,
  mayQuote: boolean,
): { path: JsonPath; fix?: Fix } {
  const { path, exact, owner, steps } = place;
  const field = steps.at(-1);
  const required = owner && valueAt(spec, [...owner, "required"]);
  if (message === "is required" && owner && Array.isArray(required) && required.includes(field)) {
    const rest = required.filter((name) => name !== field);
    return {
      path: [...owner, "required", required.indexOf(field)],
      fix: setFix([...owner, "required"], rest, `Make ${quote(field)} optional`),
    };
  }
  if (message.startsWith("is not allowed (") && owner && typeof field === "string") {
    const fix = setFix([...owner, "properties", field], schemaOfSamples(examples), `Add ${quote(field)} to the schema`);
    return { path: [...owner, "additionalProperties"], fix };
  }

  const allowed = exact ? valueAt(spec, [...path, "enum"]) : undefined;
  if (Array.isArray(allowed) && /^must be (one of )?["\d]/.test(message)) {
    const more = [...new Set(examples.filter((example) => typeof example !== "object" || example === null))];
    const fix = setFix([...path, "enum"], [...(allowed as unknown[]), ...more], "Allow the stored values too");
    return { path: [...path, "enum"], fix: mayQuote && more.length > 0 ? fix : undefined };
  }
  const type = exact ? valueAt(spec, [...path, "type"]) : undefined;
  if (type !== undefined && /^must be .*, not /.test(message)) {
    const types = [...new Set([type, valueAt(schemaOfSamples(examples), ["type"]) ?? "null"].flat().map(String))];
    return { path: [...path, "type"], fix: setFix([...path, "type"], types, `Allow ${types.join(" or ")}`) };
  }
  return { path };
}
