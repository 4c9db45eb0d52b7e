import * as z from "zod";
import { firstCharacters } from "./cut-text.js";
import { StateValidationError } from "./errors.js";
import { definitionName, type JsonType, type Schema, type SchemaObject } from "./json-schema.js";
import { canonicalJson, getOwn, keysOf, sameJson } from "./json-value.js";
import { MAX_PROBLEMS } from "./limits.js";
import { plainJsonProblem } from "./plain-json.js";
import { type Problem, problemText } from "./problem.js";
import { counted, numberSchema, stringSchema, typeOf, wrongType } from "./scalar-schemas.js";

/** Gives what is wrong with a plain JSON value: nothing if it fits. */
export type Validator = (value: unknown) => readonly Problem[];

type Definitions = Readonly<Record<string, unknown>>;

const FITS: readonly Problem[] = [];
const LONGEST_ALTERNATIVE = 300;

/** What is wrong with any value, be it that JSON cannot hold it or that it breaks a schema of the subset. */
export function valueProblems(value: unknown, schema: unknown, defs: Definitions = {}): Problem[] {
  const problem = plainJsonProblem(value);
  return problem ? [problem] : [...compileSchema(schema, defs)(value)];
}

/** Throws `StateValidationError` unless the value is plain JSON within the limit, and fits. */
export function requireValid(subject: string, value: unknown, validate: Validator, maxBytes: number): void {
  const problem = plainJsonProblem(value, maxBytes);
  const problems = problem ? [problem] : validate(value);
  if (problems.length > 0) throw new StateValidationError(subject, problems);
}

/**
 * Builds the validator of a schema of the subset. Strings and numbers are checked by zod schemas. Objects, arrays
 * and unions are walked here, because zod's own look at a copy, which lacks `__proto__` and inherits `constructor`.
 */
export function compileSchema(schema: unknown, defs: Definitions = {}): Validator {
  const compiler = new Compiler(defs);
  const validate = compiler.compile(schema as Schema);
  return (value) => {
    try {
      return validate(value).slice(0, MAX_PROBLEMS);
    } finally {
      compiler.forgetVerdicts();
    }
  };
}

class Compiler {
  private readonly defs: Definitions;
  private readonly definitions = new Map<string, Validator>();
  /** Without these, a recursive union would visit a value once for every path through its branches. */
  private readonly verdicts: Map<unknown, readonly Problem[]>[] = [];

  constructor(defs: Definitions) {
    this.defs = defs;
  }

  forgetVerdicts(): void {
    for (const verdicts of this.verdicts) verdicts.clear();
  }

  compile(schema: Schema): Validator {
    if (typeof schema === "boolean") return rule(() => schema, "is not allowed");
    const parts = [this.byType(schema)];
    if (schema.enum) parts.push(oneOfValues(schema.enum));
    if (Object.hasOwn(schema, "const")) parts.push(oneOfValues([schema.const]));
    if (schema.$ref !== undefined) parts.push(this.reference(schema.$ref));
    if (schema.allOf) parts.push(...this.compileEach(schema.allOf));
    if (schema.anyOf) parts.push(anyOf(this.compileEach(schema.anyOf)));
    if (schema.oneOf) parts.push(oneOf(this.compileEach(schema.oneOf)));
    if (schema.not !== undefined) {
      const excluded = this.compile(schema.not);
      parts.push(rule((value) => excluded(value).length > 0, `must not fit ${JSON.stringify(schema.not)}`));
    }
    return allOf(parts);
  }

  private compileEach(schemas: Schema[]): Validator[] {
    return schemas.map((schema) => this.compile(schema));
  }

  /** A keyword constrains only values of its own type, whether or not `type` is given. */
  private byType(schema: SchemaObject): Validator {
    const types = schema.type === undefined ? undefined : [schema.type].flat();
    const allows = (type: JsonType) => types?.includes(type) ?? true;
    const validators = new Map<JsonType, Validator>();
    if (allows("null")) validators.set("null", () => FITS);
    if (allows("boolean")) validators.set("boolean", () => FITS);
    if (allows("string")) validators.set("string", withZod(stringSchema(schema)));
    if (allows("number") || allows("integer")) {
      validators.set("number", withZod(numberSchema(schema, !allows("number"))));
    }
    if (allows("array")) validators.set("array", this.array(schema) as Validator);
    if (allows("object")) validators.set("object", this.object(schema) as Validator);
    return (value) => validators.get(typeOf(value))?.(value) ?? [{ path: [], message: wrongType(types ?? [], value) }];
  }

  private array(schema: SchemaObject): (items: unknown[]) => readonly Problem[] {
    const prefix = this.compileEach(schema.prefixItems ?? []);
    const rest = schema.items === undefined ? undefined : this.compile(schema.items);
    return (items) => {
      const problems = sizeProblems(items.length, schema.minItems, schema.maxItems, "item");
      for (let index = 0; index < items.length && problems.length < MAX_PROBLEMS; index++) {
        addInside(problems, index, (prefix[index] ?? rest)?.(items[index]));
      }
      if (schema.uniqueItems) problems.push(...firstRepeat(items));
      return problems;
    };
  }

  private object(schema: SchemaObject): (object: Record<string, unknown>) => readonly Problem[] {
    const declared = new Map(Object.entries(schema.properties ?? {}).map(([key, each]) => [key, this.compile(each)]));
    const others = this.otherProperties(schema.additionalProperties, [...declared.keys()]);
    const names = schema.propertyNames === undefined ? undefined : this.compile(schema.propertyNames);
    return (object) => {
      const keys = keysOf(object);
      const problems = sizeProblems(keys.length, schema.minProperties, schema.maxProperties, "key");
      for (const key of schema.required ?? []) {
        if (getOwn(object, key) === undefined) problems.push({ path: [key], message: "is required" });
      }
      for (const key of keys) {
        if (problems.length >= MAX_PROBLEMS) break;
        const [badName] = names?.(key) ?? FITS;
        if (badName) problems.push({ path: [key], message: `has a name that ${badName.message}` });
        addInside(problems, key, (declared.get(key) ?? others)?.(object[key]));
      }
      return problems;
    };
  }

  private otherProperties(schema: Schema | undefined, declared: string[]): Validator | undefined {
    if (schema !== false) return schema === undefined ? undefined : this.compile(schema);
    return rule(() => false, `is not allowed (the allowed keys are: ${listed(declared) || "none"})`);
  }

  private reference(ref: string): Validator {
    const name = definitionName(ref);
    const target = name === undefined ? undefined : getOwn(this.defs, name);
    if (name === undefined || target === undefined) throw new Error(`The $ref ${ref} is not in the spec's $defs.`);
    const known = this.definitions.get(name);
    if (known) return known;

    const verdicts = new Map<unknown, readonly Problem[]>();
    let compiled: Validator | undefined;
    const validate: Validator = (value) => {
      compiled ??= this.compile(target as Schema);
      if (typeof value !== "object") return compiled(value);
      const verdict = verdicts.get(value) ?? compiled(value);
      verdicts.set(value, verdict);
      return verdict;
    };
    this.verdicts.push(verdicts);
    this.definitions.set(name, validate);
    return validate;
  }
}

function withZod(schema: z.ZodType): Validator {
  return (value) => z.safeParse(schema, value).error?.issues.map(({ message }) => ({ path: [], message })) ?? FITS;
}

function rule(holds: (value: unknown) => boolean, message: string): Validator {
  return (value) => (holds(value) ? FITS : [{ path: [], message }]);
}

function oneOfValues(allowed: unknown[]): Validator {
  const message = allowed.length === 1 ? `must be ${listed(allowed)}` : `must be one of ${listed(allowed)}`;
  const scalars = new Set(allowed);
  return rule(
    (value) => scalars.has(value) || (typeof value === "object" && allowed.some((each) => sameJson(each, value))),
    message,
  );
}

function allOf(parts: Validator[]): Validator {
  const [first] = parts;
  if (first && parts.length === 1) return first;
  return (value) => {
    let problems = FITS;
    for (const part of parts) {
      const found = part(value);
      if (found.length > 0) problems = [...problems, ...found].slice(0, MAX_PROBLEMS);
    }
    return problems;
  };
}

function anyOf(branches: Validator[]): Validator {
  return (value) => {
    const failures: (readonly Problem[])[] = [];
    for (const branch of branches) {
      const problems = branch(value);
      if (problems.length === 0) return FITS;
      failures.push(problems);
    }
    return noBranchFits(failures);
  };
}

function oneOf(branches: Validator[]): Validator {
  return (value) => {
    const failures = branches.map((branch) => branch(value)).filter((problems) => problems.length > 0);
    const fitting = branches.length - failures.length;
    if (fitting === 0) return noBranchFits(failures);
    return fitting === 1 ? FITS : [{ path: [], message: `must fit exactly one alternative, but fits ${fitting}` }];
  };
}

/** If one branch alone accepts the value's outline, its problems are the ones to mend. Otherwise all are named. */
function noBranchFits(failures: (readonly Problem[])[]): readonly Problem[] {
  const close = failures.filter((problems) => problems.every((problem) => problem.path.length > 0));
  const candidates = close.length > 0 ? close : failures;
  if (candidates[0] && candidates.length === 1) return candidates[0];
  const alternatives = candidates.map((problems, index) => {
    const texts = problems.map((problem) => (problem.path.length > 0 ? problemText(problem) : problem.message));
    return `(${index + 1}) ${firstCharacters(texts.join(" and "), LONGEST_ALTERNATIVE)}`;
  });
  return [{ path: [], message: `must fit one of these alternatives: ${alternatives.join("; ")}` }];
}

function sizeProblems(size: number, least: number | undefined, most: number | undefined, noun: string): Problem[] {
  if (least !== undefined && size < least) return [{ path: [], message: `must have at least ${counted(least, noun)}` }];
  if (most !== undefined && size > most) return [{ path: [], message: `must have at most ${counted(most, noun)}` }];
  return [];
}

function firstRepeat(items: unknown[]): Problem[] {
  const seen = new Map<string, number>();
  for (const [index, item] of items.entries()) {
    const text = canonicalJson(item);
    const earlier = seen.get(text);
    if (earlier !== undefined) return [{ path: [index], message: `must not repeat item ${earlier}` }];
    seen.set(text, index);
  }
  return [];
}

function addInside(problems: Problem[], step: string | number, found: readonly Problem[] = FITS): void {
  for (const { path, message } of found) problems.push({ path: [step, ...path], message });
}

function listed(values: unknown[]): string {
  return values.map((value) => JSON.stringify(value)).join(", ");
}
